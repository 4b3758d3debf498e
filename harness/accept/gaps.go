package accept

import (
	"strconv"
	"strings"

	"commbench/harness/accept/claim"
	"commbench/harness/notation"
	"commbench/results/words"
)

// gapPhrases complete the sentence "The run did not test ...". describeGap fills in the words in braces.
var gapPhrases = [claim.GapKinds]string{
	claim.TooFewHosts:     "the network: fewer than two hosts were heard from",
	claim.UnmeasuredHosts: "the network of {hosts}",
	claim.UnmeasuredPairs: "{count} of the {total} pairs of hosts",
	claim.LastLaunchBroke: "whatever would have followed: the last launch broke off",
	claim.CutShort:        "whatever would have followed: the run was cut short",

	claim.UnknownMTU: "the spec's mtu on {hosts}, whose traffic used no interface that has one",
	claim.IdlePort:   "port {name} of {hosts}, which is active and carried nothing",
	claim.UncountedResends: "packet loss on {hosts}: no known counter shows this transport's resent packets, " +
		"so only long stalls could have been seen",
	claim.UncountedDrops:   "drops under load on {hosts}, which the spec forbids",
	claim.UncountedPort:    "link errors on {hosts}: no port counted both the bytes that MPI sent and its own errors",
	claim.StuckCounter:     "link errors on {hosts}: an error counter is stuck at its maximum",
	claim.UnknownInterface: "link errors on {hosts}: {name} may lie beneath MPI's RDMA port",
	claim.TooFewStreams: "whether the links reach their ports' rate: " +
		"that takes more than {ranks} on each host, or else --min-bandwidth",
	claim.SilentRail:    "port {name} by itself: the ranks could not start or make contact on it",
	claim.UnsteeredRail: "port {name} by itself: the library could not be kept to it",

	claim.NoRetest: "the {name} of {hosts}, in a retest",
	claim.CrowdedLinks: "the {name} of {links}, each by itself: they were slow while other pairs ran, " +
		"and {total} links proved healthy in retests",
	claim.UndecidedTrials: "the bandwidth of {hosts}, which seemed low: " +
		"the trials were too few or too unsteady to tell",
	claim.ScatteredStreams: "whether a host is slow by 10% or less: healthy streams vary by {name}",
	claim.NoStallRetest:    "the stalls of {hosts}, in a retest",
	claim.StarvedStalls:    "the stalls of {hosts}, with its processors free",

	claim.UnusedTopology: "the topology's uplinks: it does not put these hosts on two or more switches, " +
		"so check its host names",
	claim.UnmeasuredUplink: "the uplink of {switch}",
	claim.NoGroups:         "min_uplink_bandwidth: no groups were found, so give --topology",
	claim.UntestedCables:   "{count} of the {total} cables between switches: no measured path crossed them",
	claim.UnroutedHosts: "the cables that lead to {hosts}: " +
		"the routes have no path to the port that carried their traffic",
	claim.NoCableRetest: "{count} of the cables on slow or lossy paths, such as {name}, in a retest",
	claim.WrongRoutes:   "the cables between switches: the measurements contradict the routes",
	claim.MissingLoad:   "{name} under load",

	claim.FewChecked:  "rare wrong data on {hosts}, where fewer than {count} messages were checked one by one",
	claim.BatchesOnly: "rare wrong data: this run checked only the last message of each batch",

	claim.UnmetLimit:      "the limit {name}: it was not measured on all the hosts, or it was missed and had no retest",
	claim.NotInBaseline:   "the change of {hosts}, of which the baseline has no figures",
	claim.TooUnsteady:     "a loss of {name} against the baseline: bandwidths vary too much to show so little",
	claim.NoBaselineLinks: "the change of single links: the baseline has too many",
	claim.ShortWatch:      "the whole duration: the burn-in watched for {count} of its {total} seconds",
	claim.NoNetwork:       "the network, which takes two hosts or more",
	claim.NoSharedMemory:  "shared memory: the ranks measured nothing",
}

func describeGap(gap claim.Gap) string {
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
		"{ranks}", words.Count(gap.Count, "rank"),
		"{total}", strconv.Itoa(gap.Total),
	).Replace(phrase)
}

// gapsOf describes the gaps that keep a check from passing.
func (w wording) gapsOf(check claim.Check) []string {
	var phrases []string
	for _, gap := range w.Gaps {
		if gap.Keeps(check) {
			phrases = append(phrases, describeGap(gap))
		}
	}
	return phrases
}
