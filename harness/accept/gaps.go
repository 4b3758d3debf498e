package accept

import (
	"strconv"
	"strings"

	"commbench/harness/accept/verdict"
	"commbench/harness/notation"
	"commbench/results/words"
)

// gapPhrases complete the sentence "The run did not test ...". describeGap fills in the words in braces.
var gapPhrases = [verdict.GapKinds]string{
	verdict.TooFewHosts:     "the network: fewer than two hosts were heard from",
	verdict.UnmeasuredHosts: "the network of {hosts}",
	verdict.UnmeasuredPairs: "{count} of the {total} pairs of hosts",
	verdict.LastLaunchBroke: "whatever would have followed: the last launch broke off",
	verdict.CutShort:        "whatever would have followed: the run was cut short",

	verdict.UnknownMTU: "the spec's mtu on {hosts}, whose traffic used no interface that has one",
	verdict.IdlePort:   "port {name} of {hosts}, which is active and carried nothing",
	verdict.UncountedResends: "packet loss on {hosts}: no known counter shows this transport's resent packets, " +
		"so only long stalls could have been seen",
	verdict.UncountedDrops:   "drops under load on {hosts}, which the spec forbids",
	verdict.UncountedPort:    "link errors on {hosts}: no port counted both the bytes that MPI sent and its own errors",
	verdict.StuckCounter:     "link errors on {hosts}: an error counter is stuck at its maximum",
	verdict.UnknownInterface: "link errors on {hosts}: {name} may lie beneath MPI's RDMA port",
	verdict.TooFewStreams: "whether the links reach their ports' rate: " +
		"that takes more ranks on each host than {count}, or else --min-bandwidth",
	verdict.SilentRail:    "port {name} by itself: the ranks could not start or make contact on it",
	verdict.UnsteeredRail: "port {name} by itself: the library could not be kept to it",

	verdict.NoRetest: "the {name} of {hosts}, in a retest",
	verdict.CrowdedLinks: "the {name} of {links}, each by itself: they were slow while other pairs ran, " +
		"and {total} links proved healthy in retests",
	verdict.NoStallRetest: "the stalls of {hosts}, in a retest",
	verdict.StarvedStalls: "the stalls of {hosts}, with its processors free",

	verdict.UnusedTopology: "the topology's uplinks: it does not put these hosts on two or more switches, " +
		"so check its host names",
	verdict.UnmeasuredUplink: "the uplink of {switch}",
	verdict.NoGroups:         "min_uplink_bandwidth: no groups were found, so give --topology",
	verdict.UntestedCables:   "{count} of the {total} cables between switches: no measured path crossed them",
	verdict.UnroutedHosts: "the cables that lead to {hosts}: " +
		"the routes have no path to the port that carried their traffic",
	verdict.NoCableRetest: "{count} of the cables on slow or lossy paths, such as {name}, in a retest",
	verdict.WrongRoutes:   "the cables between switches: the measurements contradict the routes",
	verdict.MissingLoad:   "{name} under load",

	verdict.FewChecked:  "rare wrong data on {hosts}, where fewer than {count} messages were checked one by one",
	verdict.BatchesOnly: "rare wrong data: this run checked only the last message of each batch",
}

func describeGap(gap verdict.Gap) string {
	phrase := gapPhrases[gap.Kind]
	if gap.Rail != "" {
		phrase += ", with only port {rail} in use"
	}
	return strings.NewReplacer(
		"{rail}", gap.Rail,
		"{hosts}", notation.Compress(gap.Hosts),
		"{switch}", nameSwitch(gap.Name, gap.Hosts),
		"{name}", gap.Name,
		"{count}", strconv.Itoa(gap.Count),
		"{links}", words.Count(gap.Count, "link"),
		"{total}", strconv.Itoa(gap.Total),
	).Replace(phrase)
}

// gapsOf describes the gaps that keep a check from passing.
func (w wording) gapsOf(check verdict.Check) []string {
	var phrases []string
	for _, gap := range w.Gaps {
		if gap.Keeps(check) {
			phrases = append(phrases, describeGap(gap))
		}
	}
	return phrases
}
