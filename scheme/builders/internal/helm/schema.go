package helm

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/remote"
)

// schemaURL is Helm's name for every values.schema.json.
const schemaURL = "file:///values.schema.json"

// checkValues checks values against each values.schema.json as Helm does, with the same messages. Helm's own check would download
// what a schema refers to. A schema that needs a file which hasn't been fetched is skipped, and the engine warns about that.
func checkValues(files build.Files, top *chart.Chart, values map[string]any) error {
	faults, err := faultsOf(files, top, values)
	if err == nil && faults != "" {
		err = &build.Failure{Code: diag.NeedsValues, Message: build.SchemaRefusal + faults}
	}
	return err
}

func faultsOf(files build.Files, c *chart.Chart, values map[string]any) (faults string, _ error) {
	if c.Schema != nil {
		loader := &schemaLoader{files: files, loaded: map[string]any{}}
		switch err := loader.validate(c.Schema, values); {
		case loader.refused != "":
			return "", &build.Failure{
				Code:    diag.RenderRefused,
				Message: fmt.Sprintf("the values.schema.json of `%s` refers to `%s`, which is neither part of the schema nor a web address", c.Name(), loader.refused),
			}
		case loader.lacksFile:
			loader.askForTheRest()
		case err != nil:
			faults = c.Name() + ":\n" + strings.TrimPrefix(err.Error(), "jsonschema validation failed with '"+schemaURL+"#'\n") + "\n"
		}
	}
	for _, inner := range c.Dependencies() {
		switch own := values[inner.Name()].(type) {
		case nil:
		case map[string]any:
			more, err := faultsOf(files, inner, own)
			if err != nil {
				return "", err
			}
			faults += more
		default:
			faults += fmt.Sprintf("%s:\ninvalid type for values: expected object (map), got %T\n", inner.Name(), own)
		}
	}
	return faults, nil
}

// schemaLoader gives a schema the downloaded copies of the files that it refers to.
type schemaLoader struct {
	files build.Files
	// loaded has the documents so far, by their URLs.
	loaded    map[string]any
	lacksFile bool
	// refused is a URL that Helm would read from the disk, or not at all.
	refused string
}

func (l *schemaLoader) validate(text []byte, values map[string]any) error {
	parsed, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(l)
	l.loaded[schemaURL] = parsed
	if err := compiler.AddResource(schemaURL, parsed); err != nil {
		return err
	}
	schema, err := compiler.Compile(schemaURL)
	if err != nil {
		return err
	}
	return schema.Validate(values)
}

func isOnTheWeb(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

func (l *schemaLoader) Load(address string) (any, error) {
	switch {
	// Helm treats a URN as a schema that allows everything.
	case strings.HasPrefix(address, "urn:"):
		return true, nil
	case !isOnTheWeb(address):
		l.refused = address
		return nil, errors.ErrUnsupported
	}
	path, isFetched := l.files.Fetched(remote.Source{Kind: remote.File, URL: address})
	if !isFetched {
		l.lacksFile = true
		return nil, errors.ErrUnsupported
	}
	text, err := l.files.Read(path)
	if err != nil {
		return nil, err
	}
	l.loaded[address], err = jsonschema.UnmarshalJSON(bytes.NewReader(text))
	return l.loaded[address], err
}

// askForTheRest asks for every file that the documents refer to. The compiler stops at the
// first that is missing, so a schema in twenty files would take twenty rounds of downloads.
func (l *schemaLoader) askForTheRest() {
	seen := map[string]bool{}
	for queue := slices.Sorted(maps.Keys(l.loaded)); len(queue) > 0; queue = queue[1:] {
		address := queue[0]
		if seen[address] {
			continue
		}
		seen[address] = true
		document, isLoaded := l.loaded[address]
		if !isLoaded {
			// Any error in it is reported once all the schema's files are available.
			document, _ = l.Load(address)
		}
		if base, err := url.Parse(address); err == nil {
			queue = append(queue, referencesIn(document, base, seen)...)
		}
	}
}

// referencesIn lists the web addresses of a schema's references. It adds to known those that the schema itself defines.
func referencesIn(schema any, base *url.URL, known map[string]bool) (addresses []string) {
	switch schema := schema.(type) {
	case []any:
		for _, item := range schema {
			addresses = append(addresses, referencesIn(item, base, known)...)
		}
	case map[string]any:
		resolve := func(key string) *url.URL {
			written, _ := schema[key].(string)
			written, _, _ = strings.Cut(written, "#")
			if address, err := base.Parse(written); err == nil && written != "" {
				return address
			}
			return nil
		}
		if id := resolve("$id"); id != nil {
			base, known[id.String()] = id, true
		}
		// The library has the drafts built in.
		if target := resolve("$ref"); target != nil && isOnTheWeb(target.String()) && target.Host != "json-schema.org" {
			addresses = append(addresses, target.String())
		}
		for _, key := range slices.Sorted(maps.Keys(schema)) {
			addresses = append(addresses, referencesIn(schema[key], base, known)...)
		}
	}
	return addresses
}
