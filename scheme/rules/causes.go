package rules

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

func causeOf(invalid *field.Error) server.Cause {
	cause := server.Cause{Field: invalid.Field, Type: invalid.Type, Origin: invalid.Origin, Detail: invalid.Detail, Text: invalid.Error()}
	switch value := reflect.Indirect(reflect.ValueOf(invalid.BadValue)); {
	case value.Kind() == reflect.String:
		cause.Value = value.String()
	case value.Kind() == reflect.Bool:
		cause.Value = value.Bool()
	case value.CanInt():
		cause.Value = value.Int()
	case value.CanFloat():
		cause.Value = value.Float()
	}
	return cause
}

func (r *run) addCauses(causes field.ErrorList) {
	for _, cause := range causes {
		r.refuse(causeOf(cause))
	}
}

// hidePlaceholderUID replaces the placeholder uid in a message, since a real server would generate another one.
var hidePlaceholderUID = strings.NewReplacer(placeholderUID, "<the server's uid for this object>").Replace

func (r *run) refuse(cause server.Cause) {
	cause.Detail, cause.Text = hidePlaceholderUID(cause.Detail), hidePlaceholderUID(cause.Text)
	r.response.Causes = append(r.response.Causes, cause)
}

// notice adds a notice unless it is already there, since a plugin may run twice.
func (r *run) notice(notice server.Cause) {
	if !slices.ContainsFunc(r.response.Notices, func(earlier server.Cause) bool { return reflect.DeepEqual(earlier, notice) }) {
		r.response.Notices = append(r.response.Notices, notice)
	}
}

func (r *run) warn(warnings ...string) {
	r.response.Warnings = append(r.response.Warnings, warnings...)
}

// assume adds a notice about an assumption that the response depends on.
func (r *run) assume(what string) { r.notice(server.Cause{Reason: server.Assumed, Detail: what}) }

// end rejects the request, and stops the pipeline.
func (r *run) end(reason server.Reason, path []any, err error) {
	r.refuse(server.Cause{Reason: reason, Path: path, Detail: err.Error(), Text: err.Error()})
	r.ended = true
}

// fail stops the pipeline with an error, which may be a Status with several causes.
func (r *run) fail(err error) {
	r.ended = true
	var status apierrors.APIStatus
	if !errors.As(err, &status) || !apierrors.IsInvalid(err) {
		r.refuse(internalCause(err))
		return
	}
	for _, cause := range status.Status().Details.Causes {
		kind := field.ErrorType(cause.Type)
		detail := strings.TrimPrefix(strings.TrimPrefix(cause.Message, kind.String()), ": ")
		r.refuse(server.Cause{Field: cause.Field, Type: kind, Detail: detail, Text: cause.Field + ": " + cause.Message})
	}
}

func internalCause(err error) server.Cause {
	return server.Cause{Type: field.ErrorTypeInternal, Detail: err.Error(), Text: err.Error()}
}
