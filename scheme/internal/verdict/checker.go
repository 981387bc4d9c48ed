// Package verdict says what each object is, and whether kubectl and the server would accept it. It finds the object's
// resource, sends the object through the server's rules, and has the analyzers turn the response into problems.
package verdict

import (
	"errors"
	"sync"
	"time"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/internal/model/protocol"
	"github.com/kindscope/kindscope/scheme/internal/cluster"
	"github.com/kindscope/kindscope/scheme/internal/cluster/catalog"
	"github.com/kindscope/kindscope/scheme/internal/cluster/live"
	"github.com/kindscope/kindscope/scheme/internal/cluster/openapi"
	"github.com/kindscope/kindscope/scheme/internal/cluster/server"
)

// Settings are all that a verdict depends on besides the cluster.
type Settings struct {
	// Rules is nil when only schemas can be checked.
	Rules                server.Rules
	Depth                protocol.Depth
	IgnoreMissingSchemas protocol.Groups
	// ExcuseKindsOfPacks leaves unchecked the unknown kinds that a pack declares.
	ExcuseKindsOfPacks bool
	// TriesOtherVersions checks an object that its pack rejects on the other available versions.
	TriesOtherVersions bool
	// Upgrading asks for the problems of the APIs that an object names inside itself, as References does too.
	Upgrading    bool
	Silence      []diag.Code
	Placeholders protocol.Placeholders
	// References asks for the problems of references between objects.
	References bool
	// Conventions asks for notes on where a CRD doesn't follow Kubernetes' API conventions.
	Conventions bool
	// ExplainRules and Try are added to each request.
	ExplainRules     bool
	Try              *server.Trial
	MaxDocumentBytes int
	Now              func() time.Time
	NameSuffix       string
}

// Checker gives verdicts on one cluster. It is safe for concurrent use.
type Checker struct {
	Settings
	*cluster.Cluster
	// handlers caches the rules' handler for each kind that has been checked.
	handlers *sync.Map
	// view is what an apply reads from the cluster. If it is nil, objects are checked as new ones.
	view *live.View
}

// NewChecker returns a checker.
func NewChecker(c *cluster.Cluster, settings Settings) *Checker {
	return &Checker{Settings: settings, Cluster: c, handlers: &sync.Map{}}
}

// At returns a copy of the checker with another depth.
func (c *Checker) At(depth protocol.Depth) *Checker {
	other := *c
	other.Depth = depth
	return &other
}

// WithSettings returns the same checker with other settings, which must have the same rules.
func (c *Checker) WithSettings(settings Settings) *Checker {
	other := *c
	other.Settings = settings
	return &other
}

// TakeOver reuses the CRDs that an earlier checker has already compiled. Both checkers must have the same release and gates.
func (c *Checker) TakeOver(earlier *Checker) {
	earlier.handlers.Range(func(key, handler any) bool {
		old := key.(*catalog.Entry)
		if entry := c.Catalog.Kind(old.GVK); entry != nil && entry.CRD != nil && entry.CRD == old.CRD {
			c.handlers.Store(entry, handler)
		}
		return true
	})
}

// HandlerOf compiles one version of a CRD, as the cluster's release would store it. The checker must have rules.
func (c *Checker) HandlerOf(crd *openapi.CRD, version string) (server.Handler, error) {
	return c.Rules.Custom(c.asStored(crd), version)
}

func (c *Checker) handler(entry *catalog.Entry) (server.Handler, error) {
	type load = func() (server.Handler, error)
	cached, known := c.handlers.Load(entry)
	if !known {
		cached, _ = c.handlers.LoadOrStore(entry, sync.OnceValues(func() (server.Handler, error) {
			switch {
			case c.Rules == nil:
				return nil, errors.New("the server's rules aren't loaded")
			case entry.CRD != nil:
				return c.HandlerOf(entry.CRD, entry.Version)
			case c.Catalog.BuiltIn(entry.Group):
				return c.Rules.BuiltIn(entry.GVK)
			}
			return nil, errors.New("the server's rules need the kind's CRD")
		}))
	}
	handler, err := cached.(load)()
	if err != nil && entry.CRD != nil && entry.CRD.Unread() {
		// The CRD may be fetched on the next try.
		c.handlers.Delete(entry)
	}
	return handler, err
}
