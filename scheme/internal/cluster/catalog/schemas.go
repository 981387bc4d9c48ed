package catalog

import (
	"slices"

	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/release"
	"github.com/kindscope/kindscope/scheme/internal/cluster/source"
)

// Schema is a kind's schema and where it came from.
type Schema struct {
	// Root is nil when the catalog has no schema for the kind.
	Root   *openapi.Schema
	Origin string
	// Custom is set for a kind that isn't built in. The server enforces such a schema, whereas a built-in kind's schema is only documentation.
	Custom bool
	// Lossy is set for OpenAPI v2, which leaves out nullable, oneOf, defaults and more.
	Lossy bool
}

// Schema finds the best schema of a kind: its CRD's, then a source's OpenAPI v3, then v2, then the release's.
func (c *Catalog) Schema(entry *Entry) (Schema, error) {
	found := Schema{Custom: !c.BuiltIn(entry.Group)}
	var err error
	if crd := entry.CRD; crd != nil {
		found.Origin = c.OriginOf(entry)
		found.Root, err = c.SchemaIn(crd, crd.Version(entry.Version))
		return found, err
	}
	for _, lossy := range []bool{false, true} {
		for _, from := range slices.Backward(c.Sources) {
			set, form := from.V3, "OpenAPI v3 of "
			if lossy {
				set, form = from.V2, "OpenAPI v2 of "
			}
			if set == nil || c.replaced(entry.Group) {
				continue
			}
			if found.Root, err = set.Kind(entry.GVK); found.Root != nil || err != nil {
				found.Origin, found.Lossy = form+from.Name, lossy
				return found, err
			}
		}
	}
	if found.Custom {
		return found, nil
	}
	set, err := c.Release.Schemas()
	if err == nil {
		found.Origin = "Kubernetes " + c.Release.Name
		found.Root, err = set.Kind(entry.GVK)
	}
	return found, err
}

// SchemaIn is the schema of a version of any CRD, installed or not, with the ObjectMeta of the catalog's release.
func (c *Catalog) SchemaIn(crd *openapi.CRD, version *openapi.CRDVersion) (*openapi.Schema, error) {
	return crd.Schema(version, c.Release.Name, c.releaseSchemas)
}

func (c *Catalog) releaseSchemas() *openapi.Set {
	set, err := c.Release.Schemas()
	if err != nil {
		return nil
	}
	return set
}

// Is reports whether the catalog's built-in kinds are known to be those of a release.
func (c *Catalog) Is(releaseName string) bool {
	if c.Release.Name != releaseName {
		return false
	}
	if c.Replaced != nil {
		return true
	}
	if c.Server != "" {
		return release.MinorOf(c.Server) == releaseName
	}
	return !slices.ContainsFunc(c.Sources, func(s *source.Source) bool { return s.V3 != nil || s.V2 != nil })
}
