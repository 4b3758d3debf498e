package plan

import (
	"strings"
	"testing"
	"time"

	"commbench/kernels/catalog"
	"commbench/results"
)

func TestTheTimeoutHoldsWhateverTheTeam(t *testing.T) {
	const timeout = 20 * time.Second
	step := Step{Bytes: 1 << 20, Teams: [][]int{make([]int, 10000)}}
	if patience := step.Patience(timeout); patience > timeout+time.Second {
		t.Error(patience)
	}
	step.Expected = time.Minute
	if step.Patience(timeout) < 2*time.Minute {
		t.Error("a repetition that is known to be long is taken for a hang")
	}
}

func TestALibraryThatLacksAFunctionLosesOnlyItsKernel(t *testing.T) {
	start := &results.Start{
		Hosts:  []results.Host{{Memory: 1 << 30}, {Memory: 1 << 30, Lacks: []string{"MPI_Allgather"}}},
		HostOf: []int{0, 1},
	}
	for _, kernel := range catalog.All {
		step := Budgeted(start, Step{Variant: kernel.Variant(), Bytes: 8, Teams: [][]int{{0, 1}}})
		skipped := step.Skip != nil && strings.Contains(step.Skip.Reason, "no MPI_Allgather")
		if skipped != (kernel == catalog.Allgather) {
			t.Errorf("%s: %+v", kernel.Name, step.Skip)
		}
	}
}

func TestAnIntegrityPassMakesUpItsCountWithSmallMessages(t *testing.T) {
	task := Task{Variant: catalog.PingPong.Variant(), Teams: [][]int{{0, 1}}}
	pass := IntegrityPass{Share: 1}
	for _, bytes := range []int64{8, 4 << 10, 4 << 20} {
		task.Bytes = bytes
		pass.Steps = append(pass.Steps, Step{Task: task, Expected: time.Duration(bytes) * 20})
	}
	launch := &results.Launch{}
	checked := map[int64]int64{}
	pass.Run(launch, func(step Step) bool {
		launch.LastChecked = step.Sampling.Cap
		if step.Bytes == 4<<10 {
			launch.LastChecked = 400 // its time ran out
		}
		checked[step.Bytes] = launch.LastChecked
		return true
	})
	if len(checked) != 3 || checked[8] != 55 || checked[1<<10] != CheckedMessages+1-400 {
		t.Error(checked)
	}
}

func TestBackgroundTasksCountTowardsMemoryAndPatience(t *testing.T) {
	start := &results.Start{Hosts: []results.Host{{Memory: 1 << 30}}, HostOf: make([]int, 4)}
	task := Task{Variant: catalog.Bandwidth.Variant(), Bytes: 200e6, Window: 1, Teams: [][]int{{0, 1}}}
	step := Step{Task: task}
	if Budgeted(start, step).Skip != nil || step.Patience(0) != 20*time.Second {
		t.Errorf("alone: %v, %s", Budgeted(start, step).Skip, step.Patience(0))
	}
	task.Teams = [][]int{{2, 3}}
	task.Window = 2
	step.Background = []Task{task}
	if Budgeted(start, step).Skip == nil || step.Patience(0) != 40*time.Second {
		t.Errorf("with a background: %v, %s", Budgeted(start, step).Skip, step.Patience(0))
	}
}
