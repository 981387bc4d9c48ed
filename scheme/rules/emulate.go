package rules

import (
	"context"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/warning"
	"k8s.io/kubernetes/pkg/apis/batch"

	"github.com/kindscope/kindscope/scheme/internal/cluster/emulation"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
	"github.com/kindscope/kindscope/scheme/internal/text/manifest"
)

// differing applies the table of differences to a run. It is nil when no row applies, as on the newest release.
type differing struct {
	run  *run
	rows emulation.Set
	// live is the old object as a server wrote it, and object the one that the strategy is given.
	live, object map[string]any
	hasDropped   bool
}

func settingsOf(request server.Request) settings {
	target := emulation.For(request.Resource.Kind, request.Target).Ungated(request.Target)
	return settings{Target: target, oldCEL: request.Resource.Group == openapi.CRDGroup}
}

func newDiffering(r *run) *differing {
	kind := r.request.Resource.Kind
	if r.isCustom() {
		kind = emulation.Custom
	}
	d := &differing{run: r, rows: emulation.For(kind, r.request.Target)}
	if len(d.rows) == 0 && (!hasExpressions(r.request.Resource.Group) || r.request.Target.IsDefault()) {
		return nil
	}
	if r.request.Old != nil && !r.request.OldIsManifest {
		d.live = manifest.Decode(r.request.Old)
	}
	return d
}

// drop removes the fields that the release drops, before the strategy runs.
// Defaulting may add such a field again, so kept and stored drop it again.
func (d *differing) drop() {
	if d == nil {
		return
	}
	d.object = manifest.Decode(d.run.encoded(d.run.object))
	if d.hasDropped = d.rows.Drop(d.object, d.live); d.hasDropped {
		if object, err := d.run.kind.read(manifest.Encode(d.object)); err == nil {
			shareLabelsAgain(d.run.object, object)
			d.run.object = object
		}
	}
	d.rows.Undefault(d.object, sync.OnceValue(func() []map[string]any { return []map[string]any{manifest.Decode(d.run.request.Object), d.live} }))
}

// shareLabelsAgain restores a quirk that encoding loses: a Job without
// labels shares its template's label map, and so gets the generated labels.
func shareLabelsAgain(before, after runtime.Object) {
	if job, isJob := before.(*batch.Job); isJob && reflect.ValueOf(job.Labels).Pointer() == reflect.ValueOf(job.Spec.Template.Labels).Pointer() {
		job = after.(*batch.Job)
		job.Labels = job.Spec.Template.Labels
	}
}

func (d *differing) dropped() bool { return d != nil && d.hasDropped }

func (d *differing) kept(encoded []byte) []byte {
	if !d.dropped() {
		return encoded
	}
	object := manifest.Decode(encoded)
	d.rows.Drop(object, d.live)
	return manifest.Encode(object)
}

func (d *differing) causes(causes field.ErrorList) field.ErrorList {
	if d == nil {
		return causes
	}
	if hasExpressions(d.run.request.Resource.Group) {
		causes = append(causes, newerExpressions(d.object, d.live, d.run.request.Target.Minor)...)
	}
	return d.rows.Causes(d.object, d.live, causes)
}

func (d *differing) silence(warnings []string) []string {
	if d == nil {
		return warnings
	}
	return d.rows.Silence(d.object, warnings)
}

func (d *differing) warnings(warnings []string) []string {
	if d == nil {
		return warnings
	}
	return append(d.silence(warnings), d.rows.Warnings(d.object)...)
}

// stored adjusts an encoded object to what the release would store. Body is the manifest that it came from.
func (d *differing) stored(encoded, body []byte) []byte {
	if d == nil || encoded == nil {
		return encoded
	}
	object := manifest.Decode(encoded)
	d.rows.Store(object, manifest.Decode(body), d.live)
	return manifest.Encode(object)
}

// AddWarning receives the warnings that a strategy sends through its context, such as the Pod strategy's about AppArmor annotations.
func (r *run) AddWarning(_, text string) { r.warn(r.differing.silence([]string{text})...) }

func (r *run) warningContext() context.Context { return warning.WithWarningRecorder(r.ctx, r) }
