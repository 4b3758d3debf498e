package reach

import (
	"fmt"
	"slices"
	"testing"

	"commbench/harness/accept/graph"
	"commbench/results"
)

var (
	hosts   = []string{"a", "b", "c", "d", "e"}
	silent  = results.ContactFailure{Pending: 8}
	heavy   = results.ContactFailure{Passed: 8, Pending: 8, Trips: 3, Stalls: 3, ElapsedNs: 1e9, StalledNs: 1e9}
	mild    = results.ContactFailure{Passed: 8, Pending: 8, Trips: 200, Stalls: 9, ElapsedNs: 1e9, StalledNs: 1e9}
	allOfE  = [][2]int{{0, 4}, {1, 4}, {2, 4}, {3, 4}}
	oneLink = [][2]int{{1, 3}}
)

// failing returns a launch of all hosts, in which these pairs fail in the same way.
func failing(how results.ContactFailure, pairs [][2]int) *results.Launch {
	contact := &results.Contact{Hosts: hosts}
	for _, pair := range pairs {
		how.A, how.B = pair[0], pair[1]
		contact.Failures = append(contact.Failures, how)
	}
	return &results.Launch{Contact: contact}
}

func secondLook(how results.ContactFailure, pairs [][2]int) *results.Launch {
	launch := failing(how, pairs)
	launch.Contact.Fine = true
	return launch
}

func read(launches ...*results.Launch) Reach {
	roster := &graph.Roster{}
	roster.Add(hosts...)
	return Read(&results.Run{Launches: launches}, roster)
}

func expectCuts(t *testing.T, cuts []Cut, want ...string) {
	t.Helper()
	var got []string
	for _, cut := range cuts {
		got = append(got, fmt.Sprintf("%v link=%t pairs=%d", cut.Hosts, cut.Link, cut.Pairs))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheFewestCausesExplainTheFailures(t *testing.T) {
	expectCuts(t, read(failing(silent, oneLink)).Cuts, "[1 3] link=true pairs=1")
	expectCuts(t, read(failing(silent, allOfE)).Cuts, "[4] link=false pairs=4")
	uplink := [][2]int{{0, 3}, {0, 4}, {1, 3}, {1, 4}, {2, 3}, {2, 4}}
	expectCuts(t, read(failing(silent, uplink)).Cuts, "[3 4] link=false pairs=6")
	both := slices.Concat(allOfE, oneLink)
	expectCuts(t, read(failing(silent, both)).Cuts, "[4] link=false pairs=4", "[1 3] link=true pairs=1")
}

func TestAPairThatPassesLaterHasRecovered(t *testing.T) {
	r := read(failing(silent, oneLink), failing(silent, nil))
	expectCuts(t, r.Cuts)
	if !slices.Equal(r.Recovered, []graph.Edge{graph.Pair(1, 3)}) {
		t.Error(r.Recovered)
	}
}

func TestADeadHostExplainsItsFailures(t *testing.T) {
	dead := &results.Launch{Faults: []*results.Fault{{Kind: results.FaultDeadHosts, Hosts: []string{"e"}}}}
	r := read(failing(silent, allOfE), dead)
	expectCuts(t, r.Cuts)
	if !slices.Equal(r.Dead, []int{4}) || !r.Unusable(4) || r.Unusable(3) {
		t.Error(r.Dead)
	}
}

func TestASecondLookOutweighsEarlierContacts(t *testing.T) {
	r := read(failing(heavy, allOfE[:1]), secondLook(heavy, allOfE))
	expectCuts(t, r.Degraded, "[4] link=false pairs=4")
	expectCuts(t, r.Cuts)
}

func TestMildStallsAreLeftToTheSurvey(t *testing.T) {
	r := read(secondLook(mild, oneLink))
	expectCuts(t, r.Cuts)
	if !r.LeftToSurvey {
		t.Error("the survey was not asked to find the cause")
	}
}

func TestADuplicateAddressExplainsItsHolders(t *testing.T) {
	launch := failing(silent, oneLink)
	launch.Contact.Duplicate = &results.DuplicateAddress{Address: "172.17.0.1", Hosts: []string{"b", "d"}}
	r := read(launch, launch)
	expectCuts(t, r.Cuts)
	if len(r.Duplicates) != 1 {
		t.Error(r.Duplicates)
	}
}

func TestAHostAndALinkAreFoundAmongThousands(t *testing.T) {
	const many, cutOff = 16384, 77
	contact := &results.Contact{Failures: []results.ContactFailure{{A: 5, B: 9000}}}
	for host := range many {
		contact.Hosts = append(contact.Hosts, fmt.Sprint("n", host))
		if host != cutOff {
			contact.Failures = append(contact.Failures, results.ContactFailure{A: host, B: cutOff})
		}
	}
	roster := &graph.Roster{}
	roster.Add(contact.Hosts...)
	r := Read(&results.Run{Launches: []*results.Launch{{Contact: contact}}}, roster)
	expectCuts(t, r.Cuts, "[77] link=false pairs=16383", "[5 9000] link=true pairs=1")
}

func TestALinkThatFailsInAStepIsALink(t *testing.T) {
	launch := failing(silent, oneLink)
	launch.Contact.Sparse = true
	launch.Start = &results.Start{}
	expectCuts(t, read(launch).Cuts, "[1 3] link=true pairs=1")
}

func TestAHostThatIsCutOffLaterIsNamed(t *testing.T) {
	cameUp := &results.Launch{Start: &results.Start{}}
	for _, name := range hosts {
		cameUp.Start.Hosts = append(cameUp.Start.Hosts, results.Host{Name: name})
	}
	expectCuts(t, read(cameUp, failing(silent, allOfE), secondLook(silent, allOfE)).Cuts, "[4] link=false pairs=4")
}
