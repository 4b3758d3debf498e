package importer

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	ncclSettings = "# nThread 1 nGpus 4 minBytes 8 maxBytes 4096 step: 2(factor) warmup iters: 5 iters: 20\n"
	ncclRanks    = "#  Rank  0 Group  0 Pid 7 on n1 device  0 [0x07] A GPU\n" +
		"#  Rank  3 Group  0 Pid 7 on n1 device  3 [0x0a] A GPU\n"
	ncclColumns = "#  out-of-place  in-place\n" +
		"#  size count type redop root time algbw busbw #wrong time algbw busbw #wrong\n" +
		"#  (B) (elements) (us) (GB/s) (GB/s) (us) (GB/s) (GB/s)\n"
	ncclUnnamed = ncclSettings + ncclRanks + ncclColumns

	// ncclAllreduceRow gives the digest ncclAllreduce.
	ncclAllreduceRow = "4000 1000 float sum -1 10.00 0.40 0.60 0 8.00 0.50 0.75 0\n"
	ncclAllreduce    = "1 allreduce memory=cuda 4 4000 10.0 - 400; 1 allreduce memory=cuda 4 4000 8.00 - 500 in-place"
)

func ncclNamed(program string) string {
	return "# Collective test starting: " + program + "_perf\n" + ncclUnnamed
}

// ncclSamples are written after the formats in nccl-tests' source. The numbers are made up.
var ncclSamples = []struct{ text, want string }{
	{text: ncclNamed("all_reduce") + ncclAllreduceRow, want: ncclAllreduce},
	{
		// The size is that of four blocks, and a vector that is too short for that has none.
		text: ncclNamed("all_gather") + "0 0 float none -1 9.00 0.00 0.00 0 9.00 0.00 0.00 0\n" +
			"4000 250 float none -1 10.00 0.40 0.30 0 1.0e+07 0.00 0.00 0\n",
		want: "1 allgather memory=cuda 4 1000 10.0 - 300; 1 allgather memory=cuda 4 1000 10000000 - 0.000300 in-place",
	},
	{
		text: ncclNamed("alltoallv") + "4000 250 float none -1 10.00 0.40 0.30 0 8.00 0.50 0.38 N/A\n",
		want: "1 nccl alltoallv 4 4000 10.0 - 400 cuda memory; " +
			"1 nccl alltoallv 4 4000 8.00 - 500 cuda memory, in-place",
	},

	// Releases that do not print their program's name.
	{text: ncclUnnamed + ncclAllreduceRow, want: ncclAllreduce},
	{
		text: ncclUnnamed + "4000 1000 float sum -1 10.00 0.40 0.40 0 8.00 0.50 0.50 N/A\n",
		want: "1 sendrecv memory=cuda 4 4000 10.0 - 800; 1 sendrecv memory=cuda 4 4000 8.00 - 1000 in-place",
	},
	{
		text: ncclUnnamed + "4000 250 float none -1 10.00 0.40 0.30 0 8.00 0.50 0.38 0\n",
		want: "1 nccl all_gather or alltoall 4 4000 10.0 - 400 cuda memory; " +
			"1 nccl all_gather or alltoall 4 4000 8.00 - 500 cuda memory, in-place",
	},
	{
		// An old release's error is the largest difference between two numbers, which need not be zero.
		text: ncclSettings + ncclRanks + "# size count type redop time algbw busbw error time algbw busbw error\n" +
			"4000 1000 float sum 10.00 0.40 0.60 2e-07 8.00 0.50 0.75 1e-07\n",
		want: ncclAllreduce,
	},

	// Runs that must be told apart.
	{
		text: ncclUnnamed + ncclAllreduceRow + strings.Replace(ncclAllreduceRow, "sum", "max", 1),
		want: "1 allreduce memory=cuda 4 4000 10.0 - 400 float sum; " +
			"1 allreduce memory=cuda 4 4000 8.00 - 500 in-place, float sum; " +
			"1 allreduce memory=cuda 4 4000 10.0 - 400 float max; " +
			"1 allreduce memory=cuda 4 4000 8.00 - 500 in-place, float max",
	},
	{
		text: ncclSettings + "rccl-tests: Version x\n" + ncclRanks + ncclColumns + ncclAllreduceRow,
		want: strings.ReplaceAll(ncclAllreduce, "cuda", "rocm"),
	},
	{
		text: ncclSettings + strings.Replace(ncclRanks, "3 Group  0", "3 Group  1", 1) + ncclColumns + ncclAllreduceRow,
		want: "1 allreduce memory=cuda 2 4000 10.0 - 400 2 groups at once; " +
			"1 allreduce memory=cuda 2 4000 8.00 - 500 in-place, 2 groups at once",
	},

	// Wrong data and damaged output.
	{
		text: ncclUnnamed + "4000 1000 float sum -1 10.00 0.40 0.60 0 8.00 0.50 0.75 1e+06\n" +
			"# Out of bounds values : 1 FAILED\n",
		want: "1 allreduce memory=cuda 4 4000 10.0 - 400; wrong at 4000",
	},
	{
		text: ncclUnnamed + ncclAllreduceRow + "# Out of bounds values : 2 FAILED\n",
		want: ncclAllreduce + "; wrong at 0",
	},
	{
		text: ncclUnnamed + ncclAllreduceRow + "8000 2000 float sum -1n1:7:7 [0] NCCL INFO Connected all rings\n",
		want: ncclAllreduce + "; line 8 unread",
	},
	{text: ncclUnnamed + ncclAllreduceRow + ncclSettings, want: ncclAllreduce + "; line 8 unread"},
	{text: osuLatency + ncclUnnamed + ncclAllreduceRow, want: latencyRow + "; " + ncclAllreduce},
}

func TestNCCLsSizeBecomesOneBlock(t *testing.T) {
	sharesOut := map[string]bool{"all_gather": true, "alltoall": true, "gather": true, "reduce_scatter": true}
	programs := []string{"all_reduce", "broadcast", "all_gather", "alltoall", "gather", "reduce_scatter"}
	elementBytes := map[string]int64{"int8": 1, "bfloat16": 2, "float": 4, "double": 8}
	rapid.Check(t, func(t *rapid.T) {
		program := rapid.SampledFrom(programs).Draw(t, "program")
		datatype := rapid.SampledFrom([]string{"int8", "bfloat16", "float", "double"}).Draw(t, "type")
		ranks := rapid.IntRange(2, 4096).Draw(t, "ranks")
		count := rapid.Int64Range(1, 1<<24).Draw(t, "count")
		us := rapid.IntRange(1, 9999999).Draw(t, "us")
		busGBPerS := rapid.IntRange(1, 900).Draw(t, "busbw")
		tail := rapid.SampledFrom([]string{"", "  2027-01-08 10:00:00"}).Draw(t, "timestamp")

		block := count * elementBytes[datatype]
		size := block
		if sharesOut[program] {
			size *= int64(ranks)
		}
		figures := fmt.Sprintf("  %7d  %6.2f  %6.1f  %6d", us, 1.0, float64(busGBPerS), 0)
		text := strings.Replace(ncclNamed(program), "Rank  3", fmt.Sprint("Rank ", ranks-1), 1) +
			fmt.Sprintf("%12d  %12d  %8s  %6s  %6d", size, count, datatype, "none", -1) + figures + figures + tail
		run, err := Read(strings.NewReader(text))
		if err != nil || run.Unread != nil || len(run.Last().Points) != 2 {
			t.Fatal(err, run)
		}
		for _, p := range run.Last().Points {
			sameFigures := *p.Imported.MeanUs == float64(us) &&
				math.Abs(*p.Imported.BusMBPerS-1e3*float64(busGBPerS)) < 1e-6
			if p.Bytes != block || p.Imported.Ranks != ranks || !sameFigures {
				t.Fatal(digestPoint(1, p))
			}
		}
	})
}
