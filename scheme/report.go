package scheme

import (
	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Report is what was found in a file or a repository.
type Report struct {
	Objects []Object
	// Problems belong to no object, such as a syntax error.
	Problems []Problem
}

// Object is one manifest.
type Object struct {
	File                   string
	Line                   int
	APIVersion, Kind, Name string
	// Resource is empty when the kind is unknown.
	Resource   string
	Namespaced bool
	// Verdict is "accepted", "rejected" or "unchecked", and CheckedBy "schema" or "rules". Inspect sets neither.
	Verdict, CheckedBy string
	Problems           []Problem
}

// Problem is one thing that is wrong. Lines and columns count from 1.
type Problem struct {
	File         string
	Line, Column int
	// Severity is "error", "warning" or "note".
	Severity string
	// Code names the sort of problem, such as "immutable-field", and never changes. docs/codes.md lists them.
	Code string
	// Field is spelled as the server spells it.
	Field string
	// Message is for people, and may be reworded.
	Message string
}

func (r *Report) add(found protocol.Result) {
	r.Problems = append(r.Problems, publicProblems(found.Problems)...)
	for _, o := range found.Objects {
		if o.Pack != nil && o.URL == "" {
			o.Resource, o.Namespaced = "", false
		}
		r.Objects = append(r.Objects, Object{
			File: o.File, Line: o.Line, APIVersion: o.APIVersion, Kind: o.Kind, Name: o.Name, Resource: o.Resource, Namespaced: o.Namespaced,
			Verdict: o.Verdict, CheckedBy: o.CheckedBy, Problems: publicProblems(o.Problems),
		})
	}
}

func publicProblems(problems []diag.Problem) (public []Problem) {
	for _, p := range problems {
		public = append(public, Problem{File: p.File, Line: p.Line, Column: p.Column, Severity: string(p.Severity), Code: string(p.Code), Field: p.Field, Message: p.Text()})
	}
	return public
}
