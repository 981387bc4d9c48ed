package repository

import (
	"cmp"
	"slices"

	"github.com/kindscope/kindscope/internal/model/diag"
	"github.com/kindscope/kindscope/scheme/internal/workspace/gitops"
)

// addDeclared lists the units of Flux and Argo CD after the repository's own.
func (c *Contents) addDeclared(followed *tree, to destination) {
	units := map[*target]*Unit{}
	for _, own := range c.Units {
		units[own.target] = own
	}
	var declared []*node
	for _, n := range followed.nodes {
		if n.target != nil && !n.isListed && !n.isBuilt(to) {
			c.FailedOutside = append(c.FailedOutside, n.name())
		}
		if n.parent != nil {
			declared, units[n.target] = append(declared, n), c.declaredUnit(n, followed, to)
			units[n.target].Parent = units[n.parent.target]
		}
		if unit := units[n.target]; unit != nil {
			unit.index, unit.from = followed.index, n.viewpoint()
		}
	}
	for _, n := range declared {
		unit := units[n.target]
		mayHideIt := func(other *node) bool {
			return units[other.target].Failed && other.declared.Chart == nil && unit.Sees(units[other.target]) || units[other.target].IsDue
		}
		for i, ref := range n.declared.DependsOn {
			at := slices.IndexFunc(declared, func(other *node) bool {
				return other.declared.object.Fits(ref) && followed.index.sees(n.parent.viewpoint(), other.parent.viewpoint())
			})
			if at >= 0 {
				unit.DependsOn = append(unit.DependsOn, units[declared[at].target])
			} else if !followed.index.has(n.parent.viewpoint(), ref) && !slices.ContainsFunc(declared, mayHideIt) {
				unit.reportDependency(i, diag.MissingDependency, "the repository has no "+ref.String()+" for this cluster, and Flux doesn't apply this object's manifests until that dependency is ready")
			}
		}
	}
	for _, n := range declared {
		if unit := units[n.target]; n.isListed {
			unit.reportCycle()
			c.addDeclaredUnit(unit)
		}
	}
}

func (c *Contents) declaredUnit(n *node, followed *tree, to destination) *Unit {
	d, cluster := n.declared, followed.index.clusterOf(n.viewpoint())
	unit := &Unit{
		Folder: c.repository.relative(cmp.Or(n.folder, n.entry.path)), ID: d.id, Title: d.title(), Cluster: cmp.Or(cluster, "."),
		Prunes: d.Prunes, DeletesWithItself: d.DeletesWithItself, repository: c.repository, target: n.target,
	}
	if unit.Title = c.repository.following.standIns.Spell(unit.Title); cluster != "" {
		unit.Title += " (" + cluster + ")"
	}
	if c.repository.fill(unit, to); n.isProvisional && len(followed.due) > 0 {
		unit.IsDue, unit.Problems = true, nil
	} else if n.held != nil && !unit.IsDue {
		unit.Problems = slices.Concat(unit.Problems, n.held.problems)
	}
	return unit
}

func (c *Contents) addDeclaredUnit(unit *Unit) {
	c.add(unit)
	d := unit.target.declared
	for _, file := range d.ValuesFiles {
		c.isUsed[file] = c.isUsed[file] || !unit.Failed
	}
	if unit.target.kustomization != nil && !unit.Failed {
		// The builder is given that file's text, and doesn't read it.
		c.isUsed[unit.target.kustomization.File.Real] = true
	}
}

func (u *Unit) reportDependency(index int, code diag.Code, message string) {
	dependency := u.target.declared.object.Get("spec", "dependsOn", index)
	u.Problems = append(slices.Clip(u.Problems), gitops.Or(dependency.Get("name"), dependency).Place().Problem(code, message))
}

func (u *Unit) reportCycle() {
	for i, ref := range u.target.declared.DependsOn {
		for _, other := range u.DependsOn {
			if other.target.declared.object.Fits(ref) && other.Awaited()[u] {
				u.reportDependency(i, diag.DependencyCycle, "`"+ref.Name+"` in turn waits for `"+u.target.declared.object.Name+"`, so Flux applies neither")
			}
		}
	}
}

// Awaited returns the units that must be applied before this one: its dependencies and its parent, recursively.
func (u *Unit) Awaited() map[*Unit]bool {
	awaited := map[*Unit]bool{}
	for queue := []*Unit{u}; len(queue) > 0; queue = queue[1:] {
		for _, next := range append(slices.Clip(queue[0].DependsOn), queue[0].Parent) {
			if next != nil && !awaited[next] {
				awaited[next], queue = true, append(queue, next)
			}
		}
	}
	return awaited
}
