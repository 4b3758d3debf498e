package rank

import (
	"reflect"
	"slices"
	"testing"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

func TestARoundOfHostsWithSeveralStreams(t *testing.T) {
	teams := [][]int{{0, 1, 2, 3}, {6, 7, 4, 5}}
	step := plan.StreamRound(teams, results.PurposeSurvey, 1000, 10, plan.Sampling{})
	outcomes := make([]outcome, 8)
	outcomes[0].Figures = &figures{Samples: 3, MedianUs: 100}
	outcomes[6].Figures = &figures{Samples: 2, MedianUs: 100, Shrunk: 500}
	outcomes[5].Member.Starved = 0.5
	outcomes[4].Counters = results.Counters{results.Retransmitted: 7}

	records := stepRecords(&step, outcomes, []int{0, 0, 1, 1, 2, 2, 3, 3})
	if len(records) != 1 {
		t.Fatal(records)
	}
	round := records[0].Measurement
	rates := []float64{round.MBPerS(0, 100), round.MBPerS(1, 100)}
	got := []any{round.Src, round.Dst, round.Starved, rates, round.Hosts[2].Resent()}
	want := []any{[]int32{0, 6}, []int32{2, 4}, []float32{0, 0.5}, []float64{200, 10}, int64(7)}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATeamWithWrongDataHasAFaultAndNoFigures(t *testing.T) {
	step := plan.PingPongRound([][]int{{0, 1}, {2, 3}}, results.PurposeSurvey, plan.Sampling{})
	step.Background = []plan.Task{{Variant: catalog.Bandwidth.Variant(), Teams: [][]int{{4, 5}, {6, 7}}}}
	outcomes := make([]outcome, 8)
	outcomes[0].Figures = &figures{Samples: 3}
	outcomes[2].Figures = &figures{Samples: 3}
	outcomes[1].Fault = &results.Fault{Message: "measured"}
	outcomes[7].Fault = &results.Fault{Message: "in the background"}

	records := stepRecords(&step, outcomes, make([]int, 8))
	if len(records) != 3 || records[0].Fault != outcomes[1].Fault || records[1].Fault != outcomes[7].Fault {
		t.Fatal(records)
	}
	if round := records[2].Measurement; !slices.Equal(round.Src, []int32{2}) || round.Streams != nil {
		t.Error(round.Pairs)
	}
}

func TestARoundKeepsTheCountOfStallsAndTheWorstFew(t *testing.T) {
	const stalls = results.KeptStalls + 4
	var point results.Measurement
	point.AddSamples(results.SeriesTime, slices.Repeat([]int64{20e3}, 100)...)
	for i := range int64(stalls) {
		point.AddSamples(results.SeriesTime, 200e6+i)
		point.AddSlowest(results.Slow{Ns: 200e6 + i})
	}
	f := figuresOf(&point)
	if f.Samples != 100+stalls || f.MedianUs != 20 || f.Stalled.Count != stalls {
		t.Errorf("%+v", f)
	}
	if worst := f.Stalled.Worst; len(worst) != results.KeptStalls || worst[0].Ns != 200e6+stalls-1 {
		t.Error(worst)
	}
}
