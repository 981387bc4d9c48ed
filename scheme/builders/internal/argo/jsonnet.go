package argo

import (
	"encoding/json"
	"errors"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-jsonnet"
	"sigs.k8s.io/yaml"

	"github.com/kindscope/kindscope/internal/model/build"
	"github.com/kindscope/kindscope/internal/model/diag"
)

type jsonnetVariable struct {
	Name, Value string
	Code        bool
}

// evaluate returns the object that a Jsonnet file produces, or each object if it produces a list.
func evaluate(files build.Files, folder, file string, options build.Directory) (rendered []build.Rendered, _ error) {
	var given struct {
		ExtVars, TLAs []jsonnetVariable
		Libs          []string
	}
	if err := json.Unmarshal(options.Jsonnet, &given); err != nil {
		return nil, err
	}
	vm, imports := jsonnet.MakeVM(), &importer{files: files, folders: []string{folder}, read: map[string]jsonnet.Contents{}}
	for _, library := range given.Libs {
		imports.folders = append([]string{path.Join(options.Root, path.Clean("/"+library))}, imports.folders...)
	}
	vm.Importer(imports)
	vm.SetTraceOut(io.Discard)
	setAll(given.ExtVars, vm.ExtVar, vm.ExtCode)
	setAll(given.TLAs, vm.TLAVar, vm.TLACode)
	output, err := vm.EvaluateFile(file)
	if err != nil {
		return nil, imports.failure(err, file)
	}
	var objects []json.RawMessage
	if json.Unmarshal([]byte(output), &objects) != nil {
		objects = []json.RawMessage{[]byte(output)}
	}
	for _, object := range objects {
		text, err := yaml.JSONToYAML(object)
		if err != nil {
			return nil, err
		}
		rendered = append(rendered, build.Rendered{Text: text, Name: path.Base(file), File: file})
	}
	return rendered, nil
}

func setAll(variables []jsonnetVariable, setText, setCode func(name, value string)) {
	for _, variable := range variables {
		if variable.Code {
			setCode(variable.Name, variable.Value)
		} else {
			setText(variable.Name, variable.Value)
		}
	}
}

// importer reads from the repository, since Jsonnet's own reads the disk.
type importer struct {
	files build.Files
	// folders are searched in turn, after that of the importing file.
	folders []string
	read    map[string]jsonnet.Contents
}

func (i *importer) Import(from, written string) (_ jsonnet.Contents, foundAt string, failure error) {
	for _, folder := range append([]string{path.Dir(from)}, i.folders...) {
		name := path.Join(folder, written)
		if _, isRead := i.read[name]; !isRead {
			content, err := i.files.Read(name)
			if err != nil {
				failure = errors.Join(failure, err)
				continue
			}
			i.read[name] = jsonnet.MakeContentsRaw(content)
		}
		return i.read[name], name, nil
	}
	return jsonnet.Contents{}, "", failure
}

// failure converts a Jsonnet error, and positions it at the first file and line that the error names.
func (i *importer) failure(err error, file string) *build.Failure {
	failure := &build.Failure{Code: diag.RenderFailed, Message: err.Error(), File: file}
	for _, match := range regexp.MustCompile(`(\S+?):\(?(\d+):\S*\s*`).FindAllStringSubmatch(failure.Message, -1) {
		if _, isRead := i.read[match[1]]; isRead {
			failure.File = match[1]
			failure.Line, _ = strconv.Atoi(match[2])
			// The rest is a stack trace, or a copy of the line.
			failure.Message, _, _ = strings.Cut(strings.Replace(failure.Message, match[0], "", 1), "\n")
			break
		}
	}
	return failure
}
