package importer

import (
	"fmt"
	"strings"
	"testing"

	"commbench/results"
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
					line += results.Number(*figure)
				}
			}
			points = append(points, line)
		}
	}
	return strings.Join(points, "; ")
}

// The numbers are made up. The layouts are those of releases that the tests cannot install.
var samples = map[string]string{
	"[1,0]<stdout>:# OSU MPI Latency Test v5.6\n[1,0]<stdout>:# Size   Latency (us)\n[node1:77] WARNING: 3 ports\n[1,0]<stdout>:8   1.50\n4 2.00\n16 1.": "1 pingpong 2 8 1.50 - -",
	strings.Repeat("0: # OSU MPI Bi-Directional Bandwidth Test\r\n0: # Size  Bi-Bandwidth (MB/s)\r\n0: 1024  900.00\r\n", 2):                             "1 bibandwidth 2 1024 - - 900; 2 bibandwidth 2 1024 - - 900",
	"# OSU MPI Barrier Latency Test\r# Avg Latency(us)\r   2.25\r":                                                                                       "1 barrier 0 0 2.25 - -",
	"# Benchmarking PingPong\n# #processes = 2\n #bytes #repetitions t[usec] Mbytes/sec\n 1048576 40 1000.00 1000.00\n":                                  "1 pingpong 2 1048576 1000 - 1049",
	"# Benchmarking Sendrecv\n# #processes = 4\n #bytes #repetitions t_min[usec] t_max[usec] t_avg[usec] Mbytes/sec\n 8 10 1.00 3.00 2.00 5.33\n":        "1 sendrecv 4 8 2.00 - 5.33",
	" 1048576 8000.000000 0.00100000\n 12 3.50 4.50\n":                                                                                                   "1 pingpong 2 1048576 - 1000 1049",
	" 7:  1024 bytes  500 times -->  781.25 Mbps in  10.00 usec\n 1024 781.250000 0.00001000\n":                                                          "1 pingpong 2 1024 - 10.0 102",
	"  1000000  8.000  7.000  9.000  1000.00\n":                                                                                                          "1 pingpong 2 1000000 1000 - 1000",
	" 1:  8  B  900 times -->  128.000 Mbps  in  500.000 nsecs\n" + strings.Repeat(" 9:  1.049 MB  20 times -->  8.389 Gbps  in  1.000 msecs\n", 3):      "1 pingpong 2 8 0.500 - 16.0; 1 pingpong 2 1048576 1000 - 1049",
	"1 2.00\nhello\n": "it is no commbench result, and holds no table of OSU, IMB or NetPIPE",
}

func TestLayoutsAndUnits(t *testing.T) {
	for text, want := range samples {
		if got := digest(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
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
