package scheme

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/kindscope/kindscope/internal/model/protocol"
)

// Reply is what a server answers to the create or update of one object.
type Reply struct {
	// Stored is the object as the server would store it, in JSON. It is nil if the object is refused.
	Stored []byte
	// Problems has an error for each cause of a refusal, and any warnings. Their lines are those of the object that was sent.
	Problems []Problem
}

// Install loads the CRDs in a file, as Load does, unless a server would refuse one of the file's objects.
// It needs Options.Rules.
func (e *Explorer) Install(name string, data []byte) error {
	if !e.hasRules {
		return errNoRules
	}
	report, err := e.Validate(name, data)
	problems := report.Problems
	for _, object := range report.Objects {
		problems = append(problems, object.Problems...)
	}
	if err = cmp.Or(err, errorsAmong(problems)); err != nil {
		return err
	}
	return e.Load(name, data)
}

// Create sends one object, in YAML or JSON, as a create with strict field validation. It needs Options.Rules.
// The Explorer keeps nothing: give Reply.Stored to Update or UpdateStatus as the old object.
//
// A refusal is a Reply. An error is returned only when there is no verdict, such as text that doesn't parse or a kind
// whose CRD isn't installed.
func (e *Explorer) Create(object []byte) (Reply, error) { return e.write(object, nil) }

// Update is Create for an object that replaces an old one of its name, as a client's Update does.
// The old object is an earlier Reply.Stored, or a manifest, which is taken to be stored with its status and isn't validated.
func (e *Explorer) Update(old, object []byte) (Reply, error) {
	return e.write(object, holding(old, protocol.ApplyOptions{Replaces: true}))
}

// UpdateStatus is Update for the status subresource, which takes only the object's status.
func (e *Explorer) UpdateStatus(old, object []byte) (Reply, error) {
	return e.write(object, holding(old, protocol.ApplyOptions{Subresource: protocol.StatusSubresource}))
}

var errNoRules = errors.New("this needs the server's rules; set Options.Rules to rules.New()")

func holding(old []byte, options protocol.ApplyOptions) *protocol.Live {
	return &protocol.Live{Applies: true, Files: []protocol.File{protocol.FileOf("old", old)}, ApplyOptions: options}
}

func (e *Explorer) write(object []byte, live *protocol.Live) (Reply, error) {
	if !e.hasRules {
		return Reply{}, errNoRules
	}
	var found protocol.Result
	_, err := protocol.Ask(e, protocol.Check{Attached: attach("object", object), Depth: protocol.DryRun, Live: live, Emit: func(more protocol.Result) {
		found.Objects, found.Problems = append(found.Objects, more.Objects...), append(found.Problems, more.Problems...)
	}})
	if err = cmp.Or(err, errorsAmong(publicProblems(found.Problems))); err != nil {
		return Reply{}, err
	} else if len(found.Objects) != 1 {
		return Reply{}, fmt.Errorf("a request takes one object, and this text has %d", len(found.Objects))
	}
	checked := found.Objects[0]
	reply := Reply{Stored: checked.Stored, Problems: publicProblems(checked.Problems)}
	// A test that expects a refusal mustn't pass because the object never reached its rules.
	if checked.CheckedBy != protocol.CheckedByRules {
		return Reply{}, cmp.Or(errorsAmong(reply.Problems), errors.New(checked.Basis))
	}
	return reply, nil
}

func errorsAmong(problems []Problem) error {
	var all []error
	for _, p := range problems {
		if p.Severity == "error" {
			all = append(all, fmt.Errorf("%s:%d:%d: %s", p.File, p.Line, p.Column, p.Message))
		}
	}
	return errors.Join(all...)
}
