package suite

import (
	"iter"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

// formOf reads a form that is written as "KERNEL" or as "KERNEL NAME=VALUE".
func formOf(text string) results.Variant {
	kernel, options, _ := strings.Cut(text, " ")
	return results.Variant{Kernel: kernel, Options: results.Options(options)}
}

func textOf(kernel string, options results.Options) string {
	return strings.TrimSpace(kernel + " " + string(options))
}

// partsOf gives each form two steps.
func partsOf(forms ...string) (parts []Part) {
	for _, text := range forms {
		step := plan.Step{Task: plan.Task{Variant: formOf(text)}}
		steps := func(*results.Run) iter.Seq[plan.Step] { return slices.Values([]plan.Step{step, step}) }
		parts = append(parts, Part{Variant: step.Variant, Steps: steps})
	}
	return parts
}

// A stage stands for the session and the ranks.
type stage struct {
	// faults has what each form runs into, and cannotStart the launches that never come up, counting from 1.
	faults      map[string]results.FaultKind
	cannotStart []int
	library     results.Library
}

// follow returns the forms that each launch began, with commas between them.
func (s stage) follow(routine plan.Routine, times int) (launches []string) {
	run := &results.Run{}
	for launch := range routine.Times(times)(run) {
		made := &results.Launch{Start: &results.Start{Hosts: []results.Host{{Library: s.library}}}}
		run.Launches = append(run.Launches, made)
		if slices.Contains(s.cannotStart, len(run.Launches)) {
			*made = results.Launch{Faults: []*results.Fault{{Kind: results.FaultLaunch}}}
			launches = append(launches, "")
			continue
		}
		launches = append(launches, strings.Join(s.runSteps(launch, made), ", "))
	}
	return launches
}

func (s stage) runSteps(launch plan.Launch, made *results.Launch) (begun []string) {
	for step := range launch.Steps {
		if step.Skip != nil {
			begun = append(begun, "skip "+textOf(step.Skip.Kernel, step.Skip.Options))
			continue
		}
		form := textOf(step.Kernel, step.Options)
		begun = append(begun, form)
		if catalog.Of(step.Variant).Support != launch.Support {
			begun = append(begun, "without its support")
		}
		if kind := s.faults[form]; kind != "" {
			made.Faults = []*results.Fault{{Kind: kind}}
			break
		}
	}
	return slices.Compact(begun)
}

var someForms = []string{"pingpong", "pingpong threads=2", "bcast", "bcast mode=nonblocking", "barrier"}

func TestLaunchesOfASuite(t *testing.T) {
	const threaded = "pingpong threads=2"
	for name, c := range map[string]struct {
		stage
		want []string
	}{
		"all is well": {
			stage{}, []string{"pingpong, bcast, bcast mode=nonblocking, barrier", threaded},
		},
		"a crash loses one form": {
			stage{faults: map[string]results.FaultKind{"bcast": results.FaultDied}},
			[]string{"pingpong, bcast", "bcast mode=nonblocking, barrier", threaded},
		},
		"a hang loses the kernel": {
			stage{faults: map[string]results.FaultKind{"bcast": results.FaultHang}},
			[]string{"pingpong, bcast", "barrier", threaded},
		},
		"a cut link ends all": {
			stage{faults: map[string]results.FaultKind{"bcast": results.FaultContact}}, []string{"pingpong, bcast"},
		},
		"ranks that do not start end all": {stage{cannotStart: []int{1}}, []string{""}},
	} {
		if got := c.follow(Routine(partsOf(someForms...), plan.Layout{}), 1); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestWhatHasFailedIsNotTriedAgain(t *testing.T) {
	s := stage{faults: map[string]results.FaultKind{"barrier": results.FaultCorruption}, cannotStart: []int{2}}
	got := s.follow(Routine(partsOf(someForms...), plan.Layout{}), 2)
	want := []string{"pingpong, bcast, bcast mode=nonblocking, barrier", "", "pingpong, bcast, bcast mode=nonblocking"}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestAFormWithAKnownDefectIsSkipped(t *testing.T) {
	s := stage{library: results.Library{Version: "MPICH 4.0.2"}}
	got := s.follow(Routine(partsOf("gather", "gather mode=persistent"), plan.Layout{}), 1)
	if want := []string{"gather, skip gather mode=persistent"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnderALauncherTheOtherLaunchesAreSkipped(t *testing.T) {
	routine, support := InOneLaunch(partsOf("barrier", "pingpong memory=cuda", "bcast memory=cuda"))
	got := stage{}.follow(routine, 1)
	want := []string{"pingpong memory=cuda, bcast memory=cuda, skip barrier"}
	if !support.CUDA || !slices.Equal(got, want) {
		t.Errorf("got %q with %+v", got, support)
	}
}

func TestEveryFormIsTriedOnceHoweverManyCrash(t *testing.T) {
	var forms []string
	for _, form := range catalog.Suite() {
		forms = append(forms, textOf(form.Kernel, form.Options))
	}
	rapid.Check(t, func(t *rapid.T) {
		s := stage{faults: map[string]results.FaultKind{}}
		for _, form := range rapid.SliceOf(rapid.SampledFrom(forms)).Draw(t, "crashing") {
			s.faults[form] = results.FaultDied
		}
		launches := s.follow(Routine(partsOf(forms...), plan.Layout{}), 1)
		tried := strings.Split(strings.Join(launches, ", "), ", ")
		if !slices.Equal(slices.Sorted(slices.Values(tried)), slices.Sorted(slices.Values(forms))) {
			t.Fatalf("tried %q", tried)
		}
		if len(launches) > 2+len(s.faults) {
			t.Fatalf("%d launches for %d crashes", len(launches), len(s.faults))
		}
	})
}
