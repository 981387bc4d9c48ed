// Package defaultroles is the format of the table that says which roles and bindings each release of Kubernetes creates.
package defaultroles

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
)

// Object is a role or a binding, with the fields that affect access.
type Object struct {
	Kind     string `json:"kind"`
	Metadata struct {
		Namespace string            `json:"namespace,omitempty"`
		Name      string            `json:"name"`
		Labels    map[string]string `json:"labels,omitempty"`
	} `json:"metadata"`
	AggregationRule *rbacv1.AggregationRule `json:"aggregationRule,omitempty"`
	Rules           []rbacv1.PolicyRule     `json:"rules,omitempty"`
	RoleRef         *rbacv1.RoleRef         `json:"roleRef,omitempty"`
	Subjects        []rbacv1.Subject        `json:"subjects,omitempty"`
}

// Compare orders objects by kind, namespace and name.
func Compare(a, b Object) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Metadata.Namespace, b.Metadata.Namespace), cmp.Compare(a.Metadata.Name, b.Metadata.Name))
}

// Row is one form of an object, and the minor versions that have it.
type Row struct {
	Minors []int `json:"minors"`
	Object
}

// Table has its rows in the order of Compare.
type Table []Row

// In returns the objects of one release.
func (t Table) In(minor int) (objects []Object) {
	for _, row := range t {
		if slices.Contains(row.Minors, minor) {
			objects = append(objects, row.Object)
		}
	}
	return objects
}

// With returns the table with the objects of one release replaced.
func (t Table) With(minor int, objects []Object) (table Table) {
	for _, row := range t {
		if row.Minors = slices.DeleteFunc(slices.Clone(row.Minors), func(other int) bool { return other == minor }); len(row.Minors) > 0 {
			table = append(table, row)
		}
	}
	for _, object := range objects {
		at := slices.IndexFunc(table, func(row Row) bool { return reflect.DeepEqual(row.Object, object) })
		if at < 0 {
			at, table = len(table), append(table, Row{Object: object})
		}
		table[at].Minors = slices.Sorted(slices.Values(append(table[at].Minors, minor)))
	}
	slices.SortFunc(table, func(a, b Row) int { return cmp.Or(Compare(a.Object, b.Object), a.Minors[0]-b.Minors[0]) })
	return table
}

// Encode writes a line for each row, so that a new recording can be reviewed.
func (t Table) Encode() ([]byte, error) {
	encoded, err := json.Marshal(t)
	return append(bytes.ReplaceAll(encoded, []byte(`{"minors":`), []byte("\n"+`{"minors":`)), '\n'), err
}
