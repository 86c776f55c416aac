package standin

import (
	"cmp"
	"slices"
	"strings"

	"volno/index"
)

// Grant returns what the library lets readers do with an item. That follows its search, not its repository.
func (l *Library) Grant(pid string) index.Grant {
	l.mu.Lock()
	defer l.mu.Unlock()
	item := l.items[pid]
	var inherited []string
	for _, ancestor := range l.ancestors(item) {
		inherited = append(inherited, l.items[ancestor].indexedLicenses()...)
	}
	return index.Grant{
		Own: index.SortedSet(item.indexedLicenses()), Inherited: index.SortedSet(inherited),
		Flag: item.Accessibility == "public" && l.version == Version70,
	}
}

// listedGrant is Grant without the licences that are not defined, where any are.
func (l *Library) listedGrant(pid string) index.Grant {
	grant := l.Grant(pid)
	if l.Defined != nil {
		isHidden := func(license string) bool { return !slices.Contains(l.defined(), license) }
		grant.Own = slices.DeleteFunc(grant.Own, isHidden)
		grant.Inherited = slices.DeleteFunc(grant.Inherited, isHidden)
	}
	return grant
}

func (l *Library) defined() []string {
	return append([]string{index.LicensePublic, index.LicenseOnsite}, l.Defined...)
}

// SetLicenses changes an item's own licences as an administrator would.
func (l *Library) SetLicenses(pid string, licenses ...string) {
	l.Edit(pid, func(item *Item) { item.Licenses = licenses })
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reindex(pid, nil)
}

// reindex moves the time of indexing of an item and its descendants, each of which change may alter.
func (l *Library) reindex(pid string, change func(*Item)) {
	seen := map[string]bool{}
	for pids := []string{pid}; len(pids) > 0; pids = pids[1:] {
		if item, found := l.items[pids[0]]; found && !seen[item.PID] {
			seen[item.PID] = true
			item.Indexed = l.now()
			if change != nil {
				change(&item)
			}
			l.items[item.PID] = item
			pids = append(pids, l.childrenOf(item.PID)...)
		}
	}
	l.sorted = nil
}

// childrenOf returns the parts of an item, or the members of a collection.
func (l *Library) childrenOf(pid string) []string {
	if l.admin.children == nil {
		l.admin.children = map[string][]string{}
		for _, item := range l.items {
			for _, parent := range index.Without(append([]string{item.parent()}, item.Collections...), item.PID) {
				l.admin.children[parent] = append(l.admin.children[parent], item.PID)
			}
		}
	}
	return l.admin.children[pid]
}

// partsOf is childrenOf without the members.
func (l *Library) partsOf(pid string) (parts []Item) {
	for _, child := range l.childrenOf(pid) {
		if item, found := l.items[child]; found && item.parent() == pid {
			parts = append(parts, item)
		}
	}
	return parts
}

// treeOf returns the items that have a root, itself included.
func (l *Library) treeOf(root string) []Item {
	tree := []Item{l.items[root]}
	if tree[0].parent() != root {
		return nil
	}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, l.partsOf(tree[i].PID)...)
	}
	return tree
}

// pathTo joins the pids from an item's root down to its own.
func (l *Library) pathTo(item Item) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	path := []string{item.PID}
	for pid := item.parent(); pid != "" && !slices.Contains(path, pid); pid = l.items[pid].parent() {
		path = slices.Insert(path, 0, pid)
	}
	return strings.Join(path, "/")
}

func (item Item) parent() string { return cmp.Or(item.ParentPID, item.RootPID) }

func (item Item) indexedLicenses() []string {
	if item.unindexed != nil {
		return *item.unindexed
	}
	return item.Licenses
}

// ancestors returns the parents and the collections of an item, at any depth.
func (l *Library) ancestors(item Item) []string {
	found := []string{item.PID}
	for i := 0; i < len(found); i++ {
		next := l.items[found[i]]
		found = index.Distinct(slices.Concat(found, []string{next.parent()}, next.Collections))
	}
	return index.Without(found, item.PID)
}
