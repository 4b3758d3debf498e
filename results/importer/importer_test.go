package importer

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"commbench/results/words"
)

// digest lists each point as launch, kernel, ranks, bytes, and the mean, best trial and rate that it has.
func digest(text string) string {
	run, err := Read(strings.NewReader(text))
	if err != nil {
		return err.Error()
	}
	var points []string
	for i, launch := range run.Launches {
		for _, p := range launch.Points {
			line := fmt.Sprint(i+1, " ", p.Kernel, " ", p.Imported.Ranks, " ", p.Bytes)
			for _, figure := range []*float64{p.Imported.MeanUs, p.Imported.BestUs, p.Imported.MBPerS} {
				if line += " "; figure == nil {
					line += "-"
				} else {
					line += words.Number(*figure)
				}
			}
			points = append(points, strings.TrimSpace(line+" "+p.Imported.Mode))
		}
	}
	for _, launch := range run.Launches {
		for _, fault := range launch.Faults {
			points = append(points, fmt.Sprint("wrong at ", fault.Bytes))
		}
	}
	for _, note := range run.Unread {
		line, _, _ := strings.Cut(note, ":")
		points = append(points, line+" unread")
	}
	return strings.Join(points, "; ")
}

// The numbers are made up. The layouts are those of releases that the tests cannot install.
var samples = map[string]string{
	"[1,0]<stdout>:# OSU MPI Latency Test v5.6\n[1,0]<stdout>:# Size   Latency (us)\n[node1:77] WARNING: 3 ports\n[1,0]<stdout>:8   1.50\n4 2.00\n16 1.": "1 pingpong 2 8 1.50 - -; line 5 unread; line 6 unread",
	strings.Repeat("0: # OSU MPI Bi-Directional Bandwidth Test\r\n0: # Size  Bi-Bandwidth (MB/s)\r\n0: 1024  900.00\r\n", 2):                             "1 bibandwidth 2 1024 - - 900; 2 bibandwidth 2 1024 - - 900",
	"# OSU MPI Barrier Latency Test\r# Avg Latency(us)\r   2.25\r":                                                                                       "1 barrier 0 0 2.25 - -",
	"# Benchmarking PingPong\n# #processes = 2\n #bytes #repetitions t[usec] Mbytes/sec\n 1048576 40 1000.00 1000.00\n":                                  "1 pingpong 2 1048576 1000 - 1049",
	"# Benchmarking Sendrecv\n# #processes = 4\n #bytes #repetitions t_min[usec] t_max[usec] t_avg[usec] Mbytes/sec\n 8 10 1.00 3.00 2.00 5.33\n":        "1 sendrecv 4 8 2.00 - 5.33",
	" 1048576 8000.000000 0.00100000\n 12 3.50 4.50\n":                                                                                                   "1 pingpong 2 1048576 - 1000 1049; line 2 unread",
	" 7:  1024 bytes  500 times -->  781.25 Mbps in  10.00 usec\n 1024 781.250000 0.00001000\n":                                                          "1 pingpong 2 1024 - 10.0 102",
	"  1000000  8.000  7.000  9.000  1000.00\n":                                                                                                          "1 pingpong 2 1000000 1000 - 1000",
	" 1:  8  B  900 times -->  128.000 Mbps  in  500.000 nsecs\n" + strings.Repeat(" 9:  1.049 MB  20 times -->  8.389 Gbps  in  1.000 msecs\n", 3):      "1 pingpong 2 8 0.500 - 16.0; 1 pingpong 2 1048576 1000 - 1049; line 3 unread; line 4 unread",
	"1 2.00\nhello\n": "it is no commbench result, and holds no table of OSU, IMB or NetPIPE",
}

func TestLayoutsAndUnits(t *testing.T) {
	for text, want := range samples {
		if got := digest(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

const (
	latency   = "# OSU MPI Latency Test v7.4\n# Size Avg Latency(us)\n8 3.50\n"
	bandwidth = "# OSU MPI Bandwidth Test v7.4\n# Size Bandwidth (MB/s)\n4 70.00\n"
	rates     = " #bytes #repetitions t[usec] Mbytes/sec\n"
	times     = " #bytes #repetitions t_min[usec] t_max[usec] t_avg[usec]"
)

func TestNothingIsMisreadOrDroppedInSilence(t *testing.T) {
	const bandwidthRow, latencyRow = "1 bandwidth 2 4 - - 70.0", "1 pingpong 2 8 3.50 - -"
	put := "# Benchmarking Unidir_put\n# #processes = 2\n#    MODE: %s\n" + rates + " 64 10 %s 1.00\n"
	for _, c := range [][2]string{
		{bandwidth + "no newline" + latency, bandwidthRow + "; " + latencyRow},
		{bandwidth + strings.Repeat("long ", 500) + latency, bandwidthRow + "; " + latencyRow},
		{bandwidth + "# Size Avg Latency(us)\n8 3.50\n", bandwidthRow + "; line 4 unread"},
		{latency + "16 4.50 # rerun\n", latencyRow + "; 1 pingpong 2 16 4.50 - -"},
		{latency + "1 1.00\n2 1.00\n64 1.00\n", latencyRow + "; line 4 unread; line 5 unread"},
		{latency + "warning16 4.50\n32 1,5\n", latencyRow + "; line 4 unread; line 5 unread"},
		{
			latency + "# OSU MPI Non-blocking Barrier Latency Test\n# Size Overall(us)\n16 9.00\n",
			latencyRow + "; line 5 unread",
		},
		{latency + "# OSU MPI Broadcast Latency Test\n", latencyRow + "; line 4 unread"},
		{latency + strings.ReplaceAll(latency, "8 3", "16 3"), latencyRow + "; 2 pingpong 2 16 3.50 - -"},
		{
			latency + "DATA VALIDATION ERROR: osu_latency exited with status 1 on message size 16.\n",
			latencyRow + "; wrong at 16",
		},
		{
			"# OSU MPI-CUDA Latency Test\n# Send Buffer on HOST (H) and Receive Buffer on HOST (H)\n# Size Latency (us)\n8 3.50",
			latencyRow,
		},
		{
			"# OSU MPI-CUDA Latency Test\n# Send Buffer on DEVICE (D) and Receive Buffer on HOST (H)\n# Size Latency (us)\n8 3.50",
			latencyRow + " device to host",
		},
		{
			fmt.Sprintf(put, "AGGREGATE", "0.25") + fmt.Sprintf(put, "NON-AGGREGATE", "0.75"),
			"1 unidir_put 2 64 0.250 - 1.00 aggregate; 1 unidir_put 2 64 0.750 - 1.00 non-aggregate",
		},
		{
			"# Benchmarking Multi-PingPong\n# ( 2 groups of 2 processes each running simultaneous )\n" +
				" Group" + rates + "0 64 10 1.00 64.00\n1 64 10 8.00 8.00\n",
			"1 multi-pingpong 2 64 1.00 - 64.0 2 groups at once, group 0; " +
				"1 multi-pingpong 2 64 8.00 - 8.00 2 groups at once, group 1",
		},
		{
			"# Benchmarking Gather\n# #processes = 4\n" + times + "\n 8 10 1.00 3.00 2.00\n" +
				" 16 time-out.; Time limit is over\n 32 out-of-mem.; needed X= 2.5 GB\n",
			"1 gather 4 8 2.00 - -; line 5 unread; line 6 unread",
		},
		{
			"# Benchmarking Gather\n# #processes = 4\n" + times + " defects\n" +
				"1: Error Gather,size = 8,sample #0\nBuffer entry: 2.500000\n 8 10 1.00 3.00 2.00 0.00\n",
			"wrong at 8",
		},
		{
			"# Benchmarking Exchange\n# #processes = 2\n" + times + " Mbytes/sec\n 1048576 10 500.00 500.00 500.00 8000.00\n",
			"1 exchange 2 1048576 500 - 8389",
		},
		{
			" 1: \x1b[32m 16  B\x1b[0m 900 times --> \x1b[35m 64.000 Mbps\x1b[0m in \x1b[36m 2.000 usecs\x1b[0m\n",
			"1 pingpong 2 16 2.00 - 8.00",
		},
		{"4096 49.152 48.000 50.000 2.00\n", "1 pingpong 6 4096 2.00 - 6144 3 pairs at once"},
		{
			"[1,0]<stdout>: 0: 16 bytes 10 times --> [1,0]<stdout>: 61.04 Mbps in 2.00 usec\n",
			"1 pingpong 2 16 - 2.00 8.00",
		},
		{" 0: 16 bytes 10 times -->  Integrity check failed: Expecting 1 but received 2\n", "wrong at 0"},
	} {
		if got := digest(c[0]); got != c[1] {
			t.Errorf("%.300s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestPrefixesChangeNothing(t *testing.T) {
	prefixes := []string{
		"> ", ">> ", "2026-03-01T08:00:00.5Z ", "[2026-03-01T08:00:00.500Z] ", "[08:00:00] ",
		"nid0001 0: ", "node7: ", "[0] ", " 0: ",
	}
	rapid.Check(t, func(t *rapid.T) {
		prefix := strings.Join(rapid.SliceOfN(rapid.SampledFrom(prefixes), 1, 2).Draw(t, "prefixes"), "")
		got := digest(prefix + strings.ReplaceAll(latency+bandwidth, "\n", "\n"+prefix))
		if got != digest(latency+bandwidth) {
			t.Fatal(got)
		}
	})
}

func TestTailsAndMessageRates(t *testing.T) {
	run, _ := Read(strings.NewReader("# OSU MPI Latency Test\n" +
		"# Size Avg Latency(us) P50 Tail Lat(us) P90 Tail Lat(us) P99 Tail Lat(us)\n" +
		"8 2.00 1.00 3.00 4.00\n# OSU MPI Multiple Bandwidth / Message Rate Test\n" +
		"# [ pairs: 2 ] [ window size: 32 ]\n# Size MB/s Messages/s\n8 4.00 500000.00\n"))
	tail, rate := run.Last().Points[0].Imported, run.Last().Points[1]
	if *tail.MedianUs != 1 || *tail.P99Us != 4 || *rate.Imported.MessagesPerS != 5e5 || rate.Window != 32 {
		t.Error(tail, rate)
	}
}

func FuzzRead(f *testing.F) {
	for text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := digest(text); strings.Contains(got, " +Inf") || strings.Contains(got, " NaN") {
			t.Error(got)
		}
	})
}
