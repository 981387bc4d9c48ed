package analyzer

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/text/fieldpath"
	"github.com/kindscope/kindscope/scheme/internal/verdict/exchange"
)

var serverWarnings = &Analyzer{
	Name: "serverwarnings", Doc: "finds the position of each of the server's warnings", Needs: Response,
	Run: func(p *Pass) {
		var placed []fieldpath.Path
		for _, warning := range p.Exchange.Warnings {
			if p.isFull(diag.Warning) {
				return
			}
			named, message, offending := splitWarning(warning)
			path := p.Exchange.Locate(named, offending)
			if _, found := path[:min(len(path), 1)].Get(p.Exchange.Value); !found || named == "" {
				named, message, path = "", warning, nextHolder(p.Exchange.Value, offending, placed)
				placed = append(placed, path)
			}
			code := diag.ServerWarning
			if named == "apiVersion" {
				code = diag.DeprecatedAPI
			}
			problem := p.fromServer(code, p.Exchange.Original(path), message, warning)
			problem.Field = cmp.Or(named, problem.Field)
			p.Report(problem)
		}
	},
}

// nextHolder finds the field for a warning that only quotes a value. The server repeats such a warning for each affected field.
func nextHolder(object map[string]any, offending any, taken []fieldpath.Path) fieldpath.Path {
	holders := exchange.Holders(object, offending)
	slices.SortStableFunc(holders, func(a, b fieldpath.Path) int { return blameRank(object, a) - blameRank(object, b) })
	for _, path := range holders {
		if !slices.ContainsFunc(taken, func(other fieldpath.Path) bool { return slices.Equal(path, other) }) {
			return path
		}
	}
	return append(holders, nil)[0]
}

// blameRank orders the fields that have the same value, with the likeliest cause of a warning
// lowest. In a CRD's schema, a format is only at fault if it doesn't suit the type next to it.
func blameRank(object map[string]any, path fieldpath.Path) int {
	if !slices.Contains(path, any("openAPIV3Schema")) {
		return 0
	}
	format, _ := path.Get(object)
	switch beside, _ := path.Parent().Child("type").Get(object); {
	case path.Key() != "format", beside == "integer" && (format == "int32" || format == "int64"), beside == "number" && (format == "float" || format == "double"):
		return 2
	case beside == "string":
		return 1
	}
	return 0
}
