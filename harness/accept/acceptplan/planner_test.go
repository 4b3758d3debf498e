package acceptplan

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"commbench/harness/accept/graph"
	"commbench/harness/fabric/simulated"
	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/results"
)

// A trace is what a plan yielded.
type trace struct {
	// launches has the hosts of each launch, and the ranks that each host got.
	launches []string
	steps    []plan.Step
}

func traceOf(t *testing.T, fabric *simulated.Fabric, planner Planner) *trace {
	t.Helper()
	planner.Hosts = fabric.Names()
	planner.Elapsed = fabric.Elapsed
	header := results.Header{Kind: results.KindAccept, Acceptance: &results.Acceptance{Hosts: planner.Hosts}}
	seen := &trace{}
	_, err := fabric.Run(t.Context(), header, func(run *results.Run) iter.Seq[plan.Launch] {
		return func(yield func(plan.Launch) bool) {
			planner.Plan(run)(func(launch plan.Launch) bool { return yield(seen.watch(launch)) })
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

func (tr *trace) watch(launch plan.Launch) plan.Launch {
	layout := launch.Layout
	tr.launches = append(tr.launches, fmt.Sprintf("%s x%d", notation.Compress(layout.Hosts), layout.Slots[0]))
	if steps := launch.Steps; steps != nil {
		launch.Steps = func(yield func(plan.Step) bool) {
			steps(func(step plan.Step) bool {
				tr.steps = append(tr.steps, step)
				return yield(step)
			})
		}
	}
	return launch
}

func (tr *trace) stepsFor(purpose results.Purpose) []plan.Step {
	return slices.DeleteFunc(slices.Clone(tr.steps), func(step plan.Step) bool { return step.Purpose != purpose })
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestTheStagesOfAHealthyCluster(t *testing.T) {
	var got []string
	for _, step := range traceOf(t, &simulated.Fabric{Hosts: 2}, Planner{}).steps {
		got = append(got, fmt.Sprintf("%s %s %d", step.Purpose, step.Kernel, step.Bytes))
	}
	equal(t, "steps", slices.Compact(got), []string{
		"calibrate bandwidth 65536",
		"survey pingpong 8", "survey bandwidth 1048576",
		"retest bandwidth 1048576", "retest pingpong 8",
		" pingpong 65536", " bibandwidth 262144",
		"quiet-latency pingpong 8",
		"load reduce 32768", "load many-to-one 32768", "load alltoall 32768",
		"message-rate bandwidth 8", "bisection bandwidth 1048576", "allreduce allreduce 8",
	})
}

func TestAQuickSurveyHasThreeRounds(t *testing.T) {
	for quick, rounds := range map[bool]int{false: 11, true: 3} {
		seen := traceOf(t, &simulated.Fabric{Hosts: 12}, Planner{Quick: quick})
		equal(t, "steps", len(seen.stepsFor(results.PurposeSurvey)), 3*rounds)
	}
}

func TestFastLinksAreLaunchedAgainWithMoreStreams(t *testing.T) {
	seen := traceOf(t, &simulated.Fabric{Hosts: 2, Cores: 3}, Planner{})
	equal(t, "launches", seen.launches, []string{"n[0000-0001] x1", "n[0000-0001] x3"})
	survey := seen.stepsFor(results.PurposeSurvey)
	equal(t, "latency", survey[0].Teams, [][]int{{0, 3}})
	equal(t, "bandwidth", survey[1].Teams, [][]int{{0, 1, 2, 3, 4, 5}})
	equal(t, "bandwidth back", survey[2].Teams, [][]int{{3, 4, 5, 0, 1, 2}})
}

func TestACutIsLookedAtAndMeasuredAround(t *testing.T) {
	seen := traceOf(t, &simulated.Fabric{Hosts: 8, Cuts: [][2]int{{4, 6}}}, Planner{})
	equal(t, "launches", seen.launches, []string{
		"n[0000-0007] x1",
		"n[0000-0001,0004,0006] x1",
		"n[0000-0005,0007] x1",
		"n[0000-0002,0006] x1",
	})
}

func TestCulpritsAreLeftOutOfTheLoad(t *testing.T) {
	seen := traceOf(t, &simulated.Fabric{Hosts: 5, Sends: map[int]float64{1: 0.5}}, Planner{})
	equal(t, "teams", seen.stepsFor(results.PurposeLoad)[0].Teams, [][]int{{0, 2, 3, 4}})
}

func TestWhatFollowsAFault(t *testing.T) {
	hosts := []string{"a", "b", "c", "d"}
	after := func(kind results.FaultKind, try attempt) []attempt {
		return attemptsAfterFault(&results.Launch{Faults: []*results.Fault{{Kind: kind}}}, try)
	}
	fresh := attempt{hosts: hosts}
	equal(t, "no fault", attemptsAfterFault(&results.Launch{}, fresh), nil)
	equal(t, "no launch", after(results.FaultLaunch, fresh), nil)

	crashed := attempt{hosts: hosts, crashed: true}
	firstHalf := attempt{hosts: hosts[:2], depth: 1, crashed: true}
	secondHalf := attempt{hosts: hosts[2:], depth: 1, crashed: true}
	equal(t, "a crash", after(results.FaultDied, fresh), []attempt{crashed})
	equal(t, "a second crash", after(results.FaultDied, crashed), []attempt{firstHalf, secondHalf})
	equal(t, "a crash of two hosts", after(results.FaultDied, firstHalf), nil)

	overdue := attempt{hosts: hosts, overdue: true}
	patient := attempt{hosts: hosts, overdue: true, patient: true}
	equal(t, "a late step", after(results.FaultOverdue, fresh), []attempt{overdue})
	equal(t, "a second late step", after(results.FaultOverdue, overdue), []attempt{patient})
}

func TestASecondLookCountsHostsAndNotRanks(t *testing.T) {
	contact := &results.Contact{Hosts: []string{"a", "a", "b", "b", "c", "c", "d", "d", "e", "e"}}
	for a := range 2 {
		for b := 2; b < len(contact.Hosts); b++ {
			contact.Failures = append(contact.Failures, results.ContactFailure{A: a, B: b})
		}
	}
	equal(t, "hosts", secondLookHosts(contact), []string{"a", "b", "c", "d"})
}

func TestNoLaunchAroundCutsHasACut(t *testing.T) {
	const drawnHosts = 12
	anyPair := rapid.SliceOfNDistinct(rapid.IntRange(0, drawnHosts-1), 2, 2, rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		cuts := unreachable{}
		for _, pair := range rapid.SliceOf(anyPair).Draw(t, "cuts") {
			cuts.add(strconv.Itoa(pair[0]), strconv.Itoa(pair[1]))
			cuts.add(strconv.Itoa(pair[1]), strconv.Itoa(pair[0]))
		}
		var hosts []string
		for host := range drawnHosts {
			hosts = append(hosts, strconv.Itoa(host))
		}
		sets := cuts.divide(hosts)
		if len(slices.Concat(sets...)) != drawnHosts {
			t.Fatalf("the sets are %v", sets)
		}
		for _, set := range sets {
			launched := cuts.withHealthyPartners(set, graph.Without(sets[0], set))
			for _, host := range launched {
				if slices.ContainsFunc(launched, func(other string) bool { return cuts[host][other] }) {
					t.Fatalf("%v has a cut", launched)
				}
			}
		}
	})
}
