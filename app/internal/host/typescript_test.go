package host

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindscope/kindscope/internal/dev/scenario"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

func TestTheScriptsTypesAreThoseOfGo(t *testing.T) {
	types := typeScript{t: t, declared: map[string]string{}, named: map[string]reflect.Type{}}
	types.of(reflect.TypeFor[State]())
	types.of(reflect.TypeFor[Settings]())
	types.of(reflect.TypeFor[diag.Span]())
	types.of(reflect.TypeFor[protocol.BenchTrial]())
	questions := []string{
		question(types, protocol.Load{}), question(types, protocol.Use{}), question(types, protocol.Write{}),
		question(types, protocol.Complete{}), question(types, protocol.Hover{}), question(types, protocol.Review{}),
		question(types, protocol.FindSecrets{}), question(types, protocol.Extract{}), question(types, protocol.TryVersions{}), question(types, Layout{}),
		question(types, protocol.WriteFolder{}), question(types, protocol.Advance{}), question(types, protocol.ReviewFolder{}), question(types, protocol.ShowUnit{}),
		question(types, protocol.CompleteInFolder{}), question(types, protocol.HoverInFolder{}),
		question(types, protocol.ReviewBench{}), question(types, protocol.CompleteInBench{}), question(types, protocol.HoverInBench{}), question(types, protocol.BenchOf{}),
	}

	var file strings.Builder
	file.WriteString("// Generated from the Go types by `go test ./app/internal/host -update`. Don't edit.\n\n")
	fmt.Fprintf(&file, "export const liveFile = %q;\n\nexport const benchKey = %q;\n\n", LiveFile, BenchKey)
	fmt.Fprintf(&file, "/** The name of each part of the workbench. */\nexport const benchParts = {\n  definition: %q,\n  object: %q,\n  old: %q,\n  subresource: %q,\n  at: %q,\n  expression: %q,\n};\n\n",
		protocol.DefinitionPane, protocol.ObjectPane, protocol.OldPane, BenchSubresource, BenchScope, protocol.ExpressionPane)
	fmt.Fprintf(&file, "export type Action =%s;\n\n", actions(t))
	fmt.Fprintf(&file, "/** The questions that the scripts ask or read, each with its answer. */\nexport interface Questions {\n%s}\n", strings.Join(questions, ""))
	for _, name := range slices.Sorted(maps.Keys(types.declared)) {
		fmt.Fprintf(&file, "\nexport interface %s {\n%s}\n", name, types.declared[name])
	}
	scenario.Golden(t, "../../../web/src/protocol.ts", file.String())
}

// actions reads the source, since reflection can't list constants.
func actions(t *testing.T) (union string) {
	source, err := os.ReadFile("action.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile(`Action = ("\w+")`).FindAllSubmatch(source, -1) {
		union += "\n  | " + string(match[1])
	}
	return union
}

// question lets a script leave out any field, which Go then takes as zero.
func question[A any](types typeScript, q protocol.Question[A]) string {
	return fmt.Sprintf("  %s: [Partial<%s>, %s];\n", protocol.Name(q), types.of(reflect.TypeOf(q)), types.of(reflect.TypeFor[A]()))
}

// typeScript describes what encoding/json makes of Go's types.
type typeScript struct {
	t        *testing.T
	declared map[string]string
	named    map[string]reflect.Type
}

// renamed are the types whose names another package, or the scripts, have taken.
var renamed = map[reflect.Type]string{reflect.TypeFor[Source](): "SourceState"}

func (s typeScript) of(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return "string"
	case reflect.Int, reflect.Int64, reflect.Uint64, reflect.Float64:
		return "number"
	case reflect.Pointer:
		return s.of(t.Elem())
	case reflect.Map:
		return "Record<string, " + s.of(t.Elem()) + ">"
	case reflect.Slice:
		if t.Elem().Kind() != reflect.Uint8 {
			return s.of(t.Elem()) + "[]"
		}
	case reflect.Struct:
		return s.declare(t)
	}
	return "unknown"
}

func (s typeScript) declare(t reflect.Type) string {
	name := cmp.Or(renamed[t], t.Name())
	if !slices.ContainsFunc(reflect.VisibleFields(t), func(field reflect.StructField) bool { return !field.Anonymous && field.Tag.Get("json") != "-" }) {
		return "unknown"
	} else if other := s.named[name]; other == nil {
		s.named[name] = t
		s.declared[name] = s.fields(t)
	} else if other != t {
		s.t.Fatalf("%s and %s would have one name; add one of them to renamed", t, other)
	}
	return name
}

func (s typeScript) fields(t reflect.Type) (lines string) {
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || !field.IsExported() || name == "-" {
			continue
		}
		name, kind := cmp.Or(name, field.Name), s.of(field.Type)
		switch {
		case strings.Contains(options, "omit"):
			name += "?"
		// The scripts write this package's types, and never write null.
		case t.PkgPath() == reflect.TypeFor[State]().PkgPath() && field.Tag != "":
		case slices.Contains([]reflect.Kind{reflect.Slice, reflect.Map, reflect.Pointer}, field.Type.Kind()):
			kind += " | null"
		}
		lines += fmt.Sprintf("  %s: %s;\n", name, kind)
	}
	return lines
}
