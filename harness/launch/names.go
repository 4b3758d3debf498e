package launch

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"commbench/harness/launch/rollcall"
)

// rename turns the names that hosts reported for themselves into those that the user gave them, so that a finding
// names a host as the user knows it. Where the two are not plainly the same, the hosts are asked.
func (s *Supervisor) rename(ctx context.Context, side *Side, given, reported []string) []string {
	if s.userNames == nil {
		s.userNames = map[string]string{}
	}
	maps.Copy(s.userNames, rollcall.Match(given, reported))
	isUnknown := func(name string) bool { return name != "" && s.userNames[name] == "" }
	if slices.ContainsFunc(reported, isUnknown) {
		s.matchByAsking(ctx, side, s.unmatched(given, reported))
	}
	renamed := make([]string, len(reported))
	for i, name := range reported {
		// A host that is still unknown keeps its own name, and causes no more asking in later launches.
		renamed[i] = cmp.Or(s.userNames[name], name)
		s.userNames[name] = renamed[i]
	}
	return renamed
}

// unmatched returns the given names to which no reported name belongs yet.
// It leaves out localhost, which says less in a finding than the host's own name does.
func (s *Supervisor) unmatched(given, reported []string) []string {
	matched := map[string]bool{"localhost": true}
	for _, name := range reported {
		matched[s.userNames[name]] = true
	}
	return slices.DeleteFunc(slices.Clone(given), func(name string) bool { return matched[name] })
}

// matchByAsking has the hosts say what they call themselves.
func (s *Supervisor) matchByAsking(ctx context.Context, side *Side, hosts []string) {
	for ownName, host := range s.rollCall(side).Names(ctx, hosts) {
		s.userNames[ownName] = cmp.Or(s.userNames[ownName], host)
	}
}
