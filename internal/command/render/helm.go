package render

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindscope/kindscope/internal/command/input"
	"github.com/kindscope/kindscope/internal/model/diag"
)

const chartName = "Chart.yaml"

// missingDependencies is followed by their names in Helm's error.
const missingDependencies = "missing in charts/ directory"

// chart is a folder with a Chart.yaml.
type chart struct {
	*source
	folder string
	// files are those of the chart and its subcharts that were found.
	files []string
}

// findCharts lists the charts that are no subchart of another, and sets their parts aside.
func (in *Input) findCharts() (charts []*chart) {
	var all []*chart
	for _, file := range in.found.Files {
		if filepath.Base(file.Name) == chartName {
			all = append(all, &chart{source: in.sources.at(file.Name), folder: filepath.Dir(file.Name)})
		}
	}
	for _, c := range all {
		for _, file := range in.found.Files {
			if !input.Within(c.folder, file.Name) {
				continue
			}
			relative, _ := filepath.Rel(c.folder, file.Name)
			switch top, _, _ := strings.Cut(filepath.ToSlash(relative), "/"); {
			case top == chartName:
				in.parts[key(file.Name)] = chartFile
			case top == "templates":
				in.parts[key(file.Name)] = input.Template
			case top == "requirements.yaml" || top == "values.yaml" || (top == "ci" || strings.Contains(strings.ToLower(top), "values")) && !in.sources.at(file.Name).holdsObject():
				in.parts[key(file.Name)] = valuesFile
			case top != "crds" && top != "charts":
				continue
			}
			c.files = append(c.files, file.Name)
		}
		if !slices.ContainsFunc(all, func(parent *chart) bool { return input.Within(filepath.Join(parent.folder, "charts"), c.folder) }) {
			charts = append(charts, c)
		}
	}
	return charts
}

func (in *Input) buildCharts(ctx context.Context, charts []*chart) error {
	charts = slices.DeleteFunc(charts, func(c *chart) bool { return text(first(c.documents()), "type") == "library" })
	if len(charts) == 0 {
		return nil
	}
	if _, err := exec.LookPath("helm"); err != nil {
		for _, c := range charts {
			in.report(c.placeOf(nil).problem(diag.NotRendered, "this chart isn't checked, since `helm` isn't installed or isn't on the PATH"))
		}
		return nil //nolint:nilerr // It is reported, and the rest is still checked.
	}
	flags, err := in.helmFlags()
	if err != nil {
		return err
	}
	for _, c := range charts {
		output, err := helm(ctx, c, flags...)
		// Helm's line counts in a text that it doesn't show. With --debug it does, and the engine finds the place.
		if err != nil && strings.Contains(err.Error(), "YAML parse error") {
			if shown, _ := helm(ctx, c, append(flags, "--debug")...); hasSyntaxError(shown) {
				output, err = shown, nil
			}
		}
		if err != nil && strings.Contains(err.Error(), missingDependencies) {
			dependencies, _ := entry(first(c.documents()), "dependencies")
			_, missing, _ := strings.Cut(err.Error(), missingDependencies)
			in.report(c.placeOf(dependencies).problem(diag.NotRendered, "this chart isn't checked until `helm dependency build` has fetched its dependencies"+missing))
			continue
		} else if err != nil {
			in.report(in.helmFailure(c, err))
			continue
		}
		for _, file := range c.files {
			in.used[key(file)] = true
		}
		in.add(&release{Input: in, chart: c, output: newSource("", string(output))}, output)
		in.charts++
	}
	return ctx.Err()
}

// helmFlags tell Helm what it would learn from a cluster, so that a chart picks the versions that it would pick there.
func (in *Input) helmFlags() ([]string, error) {
	release, served, err := in.options.Cluster()
	var versions []string
	for _, kind := range served {
		versions = append(versions, kind.APIVersion(), kind.APIVersion()+"/"+kind.Kind)
	}
	slices.Sort(versions)
	flags := []string{"--include-crds", "--kube-version", release + ".0", "--api-versions", strings.Join(slices.Compact(versions), ",")}
	for _, values := range in.options.Values {
		flags = append(flags, "--values", key(values))
	}
	return flags, err
}

// helm gives a chart no kubeconfig, so that the answer is the same on every machine.
func helm(ctx context.Context, c *chart, flags ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "helm", append([]string{"template", "release-name", key(c.folder)}, flags...)...)
	command.Env = append(os.Environ(), "KUBECONFIG="+os.DevNull)
	output, err := command.Output()
	var exit *exec.ExitError
	if errors.As(err, &exit) && len(bytes.TrimSpace(exit.Stderr)) > 0 {
		said := string(exit.Stderr)
		said, _, _ = strings.Cut(said[max(strings.Index(said, "Error: "), 0):], "Use --debug")
		err = errors.New(oneLine(strings.TrimPrefix(said, "Error: ")))
	}
	return output, err
}

func hasSyntaxError(output []byte) bool {
	const end = "kindscope: end"
	documents := newSource("", string(output)+"\n---\n"+end).documents()
	return len(documents) == 0 || text(documents[len(documents)-1], "kindscope") != "end"
}

var templateLine = regexp.MustCompile(`[^\s("]*/templates/[^\s:)"]+(?::(\d+))?`)

// helmFailure marks the template that Helm names.
func (in *Input) helmFailure(c *chart, err error) diag.Problem {
	cause := fmt.Sprintf("%.600s", err.Error())
	at := c.placeOf(nil)
	if match := templateLine.FindStringSubmatch(cause); match != nil {
		name, _, _ := strings.Cut(match[0], ":")
		if file := c.fileOf(name); file != "" {
			line, _ := strconv.Atoi(match[1])
			at = in.sources.at(file).wholeLine(max(line, 1))
		}
	}
	lacksValues := strings.Contains(cause, "execution error at") || strings.Contains(cause, "don't meet the specifications of the schema")
	if lacksValues && len(in.options.Values) == 0 {
		return at.problem(diag.NeedsValues, "this chart isn't checked, since it needs values: "+cause)
	}
	return at.problem(diag.RenderFailed, "Helm can't build this chart: "+cause)
}

// fileOf finds a file by Helm's name for it, which starts with the chart's name. It returns "" for one in a packed subchart.
func (c *chart) fileOf(name string) string {
	_, inChart, _ := strings.Cut(name, "/")
	for _, relative := range []string{inChart, name} {
		if file := filepath.Join(c.folder, relative); filepath.IsLocal(relative) && exists(file) {
			return file
		}
	}
	return ""
}
