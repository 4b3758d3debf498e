package host

import (
	"net"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/prometheus/procfs"
	"github.com/safchain/ethtool"
	"github.com/vishvananda/netlink"

	"commbench/results"
)

// Counters reads the host's network counters.
func (r Root) Counters() results.Counters {
	counters := results.Counters{}
	r.readInterfaces(counters)
	r.readTCP(counters)
	for _, port := range r.rdmaPorts() {
		port.readCounters(counters)
	}
	// These come from the running kernel, and not from files.
	if r == This {
		readQueues(counters)
		readPauseFrames(counters)
	}
	return counters
}

func (r Root) readInterfaces(counters results.Counters) {
	proc, err := procfs.NewFS(r.path("proc"))
	if err != nil {
		return
	}
	interfaces, _ := proc.NetDev()
	for name, line := range interfaces {
		values := map[string]uint64{
			results.TxBytes:    line.TxBytes,
			results.RxBytes:    line.RxBytes,
			results.TxPackets:  line.TxPackets,
			results.TxDropped:  line.TxDropped,
			results.RxDropped:  line.RxDropped,
			results.RxOverruns: line.RxFIFO,
			results.TxErrors:   line.TxErrors,
			results.RxErrors:   line.RxErrors,
		}
		for counter, value := range values {
			counters[name+"/"+counter] = int64(value)
		}
		if flaps, found := readNumber(r.path("sys/class/net", name, "carrier_down_count")); found {
			counters[name+"/"+results.Flaps] = flaps
		}
	}
}

// readTCP parses the kernel's files itself, since the procfs package lacks TCPDSACKRecvSegs.
func (r Root) readTCP(counters results.Counters) {
	snmp := readText(r.path("proc/self/net/snmp"))
	netstat := readText(r.path("proc/self/net/netstat"))
	tcp := parseTCP(snmp + "\n" + netstat)
	counters[results.Segments] = tcp["Tcp:OutSegs"]
	counters[results.Retransmitted] = tcp["Tcp:RetransSegs"]
	// Before Linux 5.9 the kernel counts only the receiver's reports of duplicates, and not the segments in them.
	reports := tcp["TcpExt:TCPDSACKRecv"] + tcp["TcpExt:TCPDSACKOfoRecv"]
	counters[results.Needless] = max(tcp["TcpExt:TCPDSACKRecvSegs"], reports)
}

// parseTCP picks the counts of segments and of duplicates from lines that come in twos: names, and then values.
// Both lines start with the name of their group.
func parseTCP(lines string) map[string]int64 {
	tcp := map[string]int64{}
	for group := range slices.Chunk(strings.Split(lines, "\n"), 2) {
		if len(group) < 2 || !strings.HasPrefix(group[0], "Tcp") {
			continue
		}
		names := strings.Fields(group[0])
		values := strings.Fields(group[1])
		for i := range min(len(names), len(values)) {
			if strings.HasSuffix(names[i], "Segs") || strings.HasPrefix(names[i], "TCPDSACK") {
				tcp[names[0]+names[i]], _ = strconv.ParseInt(values[i], 10, 64)
			}
		}
	}
	return tcp
}

// The interfaces are looked for once, since their counters are read twice a step.
var (
	allInterfaces  = sync.OnceValues(net.Interfaces)
	realInterfaces = sync.OnceValue(func() []string { return This.glob("sys/class/net/*/device") })
)

// readQueues reads the drops of each interface's outermost queue, which include those of the queues inside it.
func readQueues(counters results.Counters) {
	queues, _ := netlink.QdiscList(nil)
	interfaces, _ := allInterfaces()
	for _, discipline := range queues {
		queue := discipline.Attrs()
		if queue.Parent != netlink.HANDLE_ROOT || queue.Statistics == nil || queue.Statistics.Queue == nil {
			continue
		}
		i := slices.IndexFunc(interfaces, func(device net.Interface) bool { return device.Index == queue.LinkIndex })
		if i >= 0 {
			counters[interfaces[i].Name+"/"+results.QueueDrops] = int64(queue.Statistics.Queue.Drops)
		}
	}
}

// pauseFrames matches the names that drivers give to their counts of flow-control frames.
var pauseFrames = regexp.MustCompile(
	`(?i)(pause(_ctrl_phy|_frames?|_frames_ok)?|xoff(_rx|_tx)?|[rt]x_pause(_frames)?\.nic)$`)

func readPauseFrames(counters results.Counters) {
	devices := realInterfaces()
	if len(devices) == 0 {
		return
	}
	tool, err := ethtool.NewEthtool()
	if err != nil {
		return
	}
	defer tool.Close()
	for _, device := range devices {
		name := filepath.Base(filepath.Dir(device))
		statistics, _ := tool.Stats(name)
		for statistic, value := range statistics {
			if pauseFrames.MatchString(statistic) {
				counters[name+"/"+results.PauseFrames] += int64(value)
			}
		}
	}
}
