package main

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"commbench/cmd/commbench/testbed"
)

// trafficBytes has the bytes that all four ranks of traffic.c send with each function, worked out from its source.
// An int has 4 bytes.
var trafficBytes = map[string]float64{
	"Send":             16,
	"Ssend":            32,
	"Bsend":            48,
	"Rsend":            64,
	"Isend":            80,
	"Issend":           96,
	"Ibsend":           112,
	"Irsend":           128,
	"Start":            4 * 3 * 24,
	"Startall":         4 * 2 * 40,
	"Sendrecv_replace": 4 * 3 * 50 * 4,
	"Sendrecv":         4 * (400 + 4 + 800),

	"Ibcast":             2 * 40,
	"Ireduce":            2 * 40,
	"Iallgather":         4 * 2 * 40,
	"Ialltoallv":         3 * 40,
	"Neighbor_alltoall":  6 * 40,
	"Neighbor_alltoallv": 4 * 28,

	"Bcast":                120,
	"Gather":               120,
	"Gatherv":              4 * (1 + 3 + 4),
	"Scatter":              120,
	"Scatterv":             4 * (1 + 3 + 4),
	"Allgather":            480,
	"Allgatherv":           3 * 40,
	"Alltoall":             480,
	"Alltoallv":            12 * 8,
	"Alltoallw":            3 * (4 + 8 + 24 + 32),
	"Reduce":               120,
	"Allreduce":            160,
	"Scan":                 120,
	"Exscan":               120,
	"Reduce_scatter":       3 * 40,
	"Reduce_scatter_block": 480,

	"Put":            160,
	"Get":            320,
	"Accumulate":     480,
	"Get_accumulate": 160,
	"Fetch_and_op":   16,
}

func TestProfileCountsEveryCall(t *testing.T) {
	testbed.EachFamily(t, func(t *testing.T, family string) {
		host := testbed.OneHost(t)
		traffic := host.Compile("mpicc."+family, testdata+"traffic.c")
		hasMPI4 := family == "mpich"
		countsTraffic(t, host, "mpiexec."+family, traffic, hasMPI4)
	})
	t.Run("standard ABI", func(t *testing.T) {
		host := testbed.OneHost(t)
		launcher := testbed.NeedCached(t, "mpich5/bin/mpiexec")
		prefix := testbed.Cached("mpich5")
		traffic := host.Compile("gcc", testdata+"traffic.c",
			"-DMPI_ABI", "-I"+prefix+"/include", "-L"+prefix+"/lib", "-Wl,-rpath,"+prefix+"/lib", "-lmpi_abi")
		countsTraffic(t, host, launcher, traffic, true)
	})
}

// countsTraffic profiles traffic.c, which makes some more calls if its library has MPI 4.
func countsTraffic(t *testing.T, host *testbed.Place, launcher, traffic string, hasMPI4 bool) {
	want := maps.Clone(trafficBytes)
	// Each rank sends this much to the next rank around the ring.
	ringMessages := 8 + 3 + 2 + 150
	ringPayload := 4*36 + 72 + 80 + 600
	if hasMPI4 {
		want["Send_c"] = 4 * 44
		want["Alltoallv_c"] = 12 * 8
		want["Start"] += 160
		ringMessages++
		ringPayload += 44
	}

	host.Run(0, "commbench profile --sync -o run.jsonl --", launcher, "-n", "4", traffic)
	got := map[string]float64{}
	for _, row := range host.Run(0, "commbench report run.jsonl --view functions --format csv").Rows() {
		if bytes := row.Number("bytes"); bytes > 0 {
			got[strings.TrimPrefix(row["function"], "MPI_")] = bytes
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("the bytes of each function:\n got %v\nwant %v", got, want)
	}

	// Each rank also sends one message of 400 bytes. For ranks 1 and 3, that message goes to the next rank too.
	ring := fmt.Sprintf("%d,%d", ringMessages, ringPayload)
	ringAndOne := fmt.Sprintf("%d,%d", ringMessages+1, ringPayload+400)
	matrix := host.Run(0, "commbench report run.jsonl --view matrix --format csv")
	matrix.HasRows("src_rank,dst_rank,messages,bytes",
		"0,0,1,4", "0,1,"+ring, "0,2,1,800", "0,3,1,400",
		"1,1,1,4", "1,2,"+ringAndOne, "1,3,1,800",
		"2,0,1,800", "2,1,1,400", "2,2,1,4", "2,3,"+ring,
		"3,0,"+ringAndOne, "3,1,1,800", "3,3,1,4")
}

// Open MPI's monitoring is an independent count. Its lines that begin with E are the application's own messages.
// They also include those of its linear MPI_Alltoall, so the test chooses the pairwise algorithm.
func TestProfileEqualsOpenMPIsMonitoring(t *testing.T) {
	const monitoring = " --mca pml_monitoring_enable 2" +
		" --mca pml_monitoring_enable_output 3" +
		" --mca pml_monitoring_filename seen" +
		" --mca coll_tuned_use_dynamic_rules 1" +
		" --mca coll_tuned_alltoall_algorithm pairwise"
	host := testbed.OneHost(t)
	testbed.NeedProgram(t, "hpcc")
	example, err := os.ReadFile("/usr/share/doc/hpcc/examples/_hpccinf.txt")
	if err != nil {
		testbed.Missing(t, "hpcc's example input")
	}
	problemSize := regexp.MustCompile(`(?m)^1000( +Ns)`)
	host.Write("hpccinf.txt", problemSize.ReplaceAllString(string(example), "200$1"))
	host.Run(0, "commbench profile -o run.jsonl -- mpiexec.openmpi -n 4"+monitoring+" hpcc")

	pairLine := regexp.MustCompile(`(?m)^E\t(\d+)\t(\d+)\t(\d+) bytes\t(\d+) msgs`)
	var want []string
	for rank := range 4 {
		seen := host.Read(fmt.Sprintf("seen.%d.prof", rank))
		for _, match := range pairLine.FindAllStringSubmatch(seen, -1) {
			want = append(want, strings.Join(match[1:], ","))
		}
	}
	if len(want) < 4*3 {
		t.Fatalf("the monitoring did not see every pair of ranks: %v", want)
	}
	matrix := host.Run(0, "commbench report run.jsonl --view matrix --format csv")
	matrix.HasRows("src_rank,dst_rank,bytes,messages", want...)
}
