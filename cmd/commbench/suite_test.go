package main

import (
	"slices"
	"strings"
	"testing"

	"commbench/kernels/catalog"
	"commbench/results/report"
)

const yielding = " --mpi openmpi --env OMPI_MCA_mpi_yield_when_idle=1"

// Every kernel checks its own data, so a run that ends well has delivered the right bytes.
func TestEveryKernel(t *testing.T) {
	p := oneHost(t)
	need(t, "mpiexec.openmpi")
	for _, kernel := range catalog.All {
		if kernel.Hidden || kernel.Teams != catalog.AllRanks {
			continue
		}
		flags, want := " --sizes 8,100000", "3,7 3,7"
		if !kernel.MovesData() {
			flags, want = "", "3,7"
		} else if slices.ContainsFunc(kernel.Options, func(o catalog.Option) bool { return o.Name == "root" }) {
			flags += " --root 2"
		}
		p.run(0, "commbench "+kernel.Name+" -n 3 --reps 7 --format csv"+yielding+flags).has("ranks,samples", want)
	}
	for i, op := range catalog.Ops {
		p.run(0, "commbench reduce --sizes 8K --reps 6 --format csv -n 5 --op "+op.Name+" --type "+catalog.Types[1+i].Name+yielding).has("samples", "6")
	}
	p.run(0, "commbench bandwidth -n 4 --sizes 8,1M --reps 6 --format csv"+yielding).has("kernel,ranks,window", "bandwidth,4,64 bandwidth,4,8")
	p.run(0, "commbench bandwidth --bidirectional --window 3 --sizes 8 --format csv"+yielding).has("kernel,ranks,window", "bibandwidth,2,3")
	p.run(0, "commbench alltoall -n 4 --sizes 8,1G --reps 6 --format csv"+yielding).has("bytes", "8").says("skipped alltoall on 4 ranks at 1 GiB")
	p.run(0, "commbench pingpong --sizes 8 --duration 1s -o soak.jsonl --format csv"+yielding).has("bytes", "8")
	p.run(0, "commbench report soak.jsonl --view stalls --format csv").says("at,kernel")
}

func TestAlltoallSweep(t *testing.T) {
	p := newLab(t, "4")
	p.run(0, "commbench alltoall --hosts node[01-04] --ranks 2,4 --ppn 1,2 --algorithm library,ordered --sizes 1K --reps 6 -o run.jsonl").says("With 4 ranks, 2 a host, the ordered exchange")
	p.run(0, "commbench report run.jsonl --format csv").has("ranks,ppn,algorithm", "2,1,library 2,1,ordered 4,1,library 4,1,ordered 2,2,library 2,2,ordered 4,2,library 4,2,ordered")
}

// The lab's clocks are minutes apart.
func TestWaitingIsNotCommunication(t *testing.T) {
	newLab(t, "2").run(0, "commbench allreduce --hosts node01,node02 --sizes 8 --imbalance 20ms").says("for rank 1 on node02", "Waiting is not communication")
}

func TestAllPairs(t *testing.T) {
	p := newLab(t, "5", "100mbit")
	p.lab("slow-tx", "node02", "50mbit")
	pairs := p.run(0, "commbench allpairs --hosts node[01-05] --ppn 2 --sizes 256K --format csv").rows()
	count := map[string]int{}
	for _, pair := range pairs {
		count[pair["locality"]]++
		if slow := pair.number("mb_per_s") < 9; pair["locality"] == "inter-node" && slow != (pair["src_host"] == "node02") {
			t.Errorf("misjudged: %v", pair)
		}
	}
	if count["inter-node"] != 20 || count["intra-node"] != 10 {
		t.Error(count)
	}
	if rows := p.run(0, "commbench allpairs --hosts node[01-04] --partners 2 --serial --sizes 8 --format csv").rows(); len(rows) != 8 {
		t.Error(rows)
	}
}

func TestCongestion(t *testing.T) {
	p := newLab(t, "8", "100mbit", "48k")
	const alltoall = "commbench alltoall --hosts node[01-08] --sizes 32K --reps 300 --format json"
	r := p.run(0, alltoall+" --ranks 4,8 --counters-cmd", p.prefix[0]+" counters").says("congestion: alltoall, 8 ranks")
	// Three senders too overflow this queue now and then, so the switch's own counters say which findings are true.
	for _, f := range r.report().Findings {
		if f.Kind == report.PacketLoss || f.Kind == report.Congestion && !strings.Contains(strings.Join(f.Evidence, " "), "drops were counted at switch node0") {
			t.Errorf("unfounded: %v", f)
		}
	}
	if r := p.run(0, alltoall+" --algorithm ordered"); slices.Contains(r.kinds(), report.Congestion) {
		t.Error(r)
	}
}

func TestPacketLoss(t *testing.T) {
	p := newLab(t, "2", "100mbit")
	p.lab("lose", "node02", "50")
	r := p.run(0, "commbench pingpong --hosts node01,node02 -n 2 --sizes 8 --reps 3000 --format json").says("location of the drops is unknown")
	if !slices.Contains(r.kinds(), report.PacketLoss) || slices.Contains(r.kinds(), report.Congestion) {
		t.Error(r)
	}
	p.lab("lose", "node02", "500")
	p.run(0, "commbench allpairs --hosts node01,node02 --sizes 8 --duration 3s -o soak.jsonl").says("small messages were lost among node[01-02]", "UTC: node01 to node02 took")
	p.run(0, "commbench report soak.jsonl --view stalls --format csv").says("at,src_rank,", "Z,0,1,node01,node02,8,")
}
