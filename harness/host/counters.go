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

// ackTimeouts is the counter without which a port's resent packets cannot be seen.
const ackTimeouts = "hw_counters/local_ack_timeout_err"

// rdmaCounters maps files under an RDMA port's folder to our names, after the kernel's
// Documentation/ABI/stable/sysfs-class-infiniband. They are read one by one, so that one bad device spoils no other.
var rdmaCounters = map[string]string{
	"counters/port_xmit_data":                  results.TxBytes,
	"counters/port_rcv_data":                   results.RxBytes,
	"counters/port_xmit_packets":               results.TxPackets,
	"counters/port_xmit_discards":              results.TxDropped,
	"counters/port_rcv_errors":                 results.RxErrors,
	"counters/symbol_error":                    results.SymbolErrors,
	"counters/local_link_integrity_errors":     results.IntegrityErrors,
	"counters/link_error_recovery":             results.Recoveries,
	"counters/link_downed":                     results.Flaps,
	"counters/excessive_buffer_overrun_errors": results.RxOverruns,
	"hw_counters/out_of_buffer":                results.RxDropped,
	"hw_counters/packet_seq_err":               results.SequenceErrors,
	ackTimeouts:                                results.AckTimeouts,
}

// Counters reads the host's network counters.
func (r Root) Counters() results.Counters {
	counters := results.Counters{}
	if proc, err := procfs.NewFS(r.path("proc")); err == nil {
		r.readInterfaces(proc, counters)
	}
	r.readTCP(counters)
	for _, folder := range r.glob(rdmaPortFolders) {
		for file, name := range rdmaCounters {
			if value, found := number(folder, file); found {
				if name == results.TxBytes || name == results.RxBytes {
					value *= 4 // the port counts 32-bit words
				}
				counters[rdmaName(folder)+"/"+name] = value
			}
		}
	}
	if r == This {
		readQueues(counters)
		readPauseFrames(counters)
	}
	return counters
}

func (r Root) readInterfaces(proc procfs.FS, counters results.Counters) {
	interfaces, _ := proc.NetDev()
	for name, line := range interfaces {
		for counter, value := range map[string]uint64{
			results.TxBytes: line.TxBytes, results.RxBytes: line.RxBytes, results.TxPackets: line.TxPackets,
			results.TxDropped: line.TxDropped, results.RxDropped: line.RxDropped, results.RxOverruns: line.RxFIFO,
			results.TxErrors: line.TxErrors, results.RxErrors: line.RxErrors,
		} {
			counters[name+"/"+counter] = int64(value)
		}
		if flaps, found := number(r.path("sys/class/net", name, "carrier_down_count")); found {
			counters[name+"/"+results.Flaps] = flaps
		}
	}
}

// readTCP reads files whose lines come in twos, names and then values. procfs's own reader lacks TCPDSACKRecvSegs.
func (r Root) readTCP(counters results.Counters) {
	all := map[string]int64{}
	lines := strings.Split(text(r.path("proc/self/net/snmp"))+"\n"+text(r.path("proc/self/net/netstat")), "\n")
	for two := range slices.Chunk(lines, 2) {
		if !strings.HasPrefix(two[0], "Tcp") {
			continue
		}
		names, values := strings.Fields(two[0]), strings.Fields(two[len(two)-1])
		for i := range min(len(names), len(values)) {
			if strings.HasSuffix(names[i], "Segs") || strings.HasPrefix(names[i], "TCPDSACK") {
				all[names[0]+names[i]], _ = strconv.ParseInt(values[i], 10, 64)
			}
		}
	}
	counters[results.Segments] = all["Tcp:OutSegs"]
	counters[results.Retransmitted] = all["Tcp:RetransSegs"]
	// Before Linux 5.9 the kernel counts the receiver's reports, and not the segments in them.
	counters[results.Needless] = max(all["TcpExt:TCPDSACKRecvSegs"], all["TcpExt:TCPDSACKRecv"]+all["TcpExt:TCPDSACKOfoRecv"])
}

// readQueues reads the drops of each interface's outermost queue, which include those of the queues inside it.
func readQueues(counters results.Counters) {
	queues, _ := netlink.QdiscList(nil)
	interfaces, _ := allInterfaces()
	for _, queue := range queues {
		q := queue.Attrs()
		i := slices.IndexFunc(interfaces, func(device net.Interface) bool { return device.Index == q.LinkIndex })
		if i >= 0 && q.Parent == netlink.HANDLE_ROOT && q.Statistics != nil && q.Statistics.Queue != nil {
			counters[interfaces[i].Name+"/"+results.QueueDrops] = int64(q.Statistics.Queue.Drops)
		}
	}
}

// pauseFrames matches the names that drivers give to their counts of flow-control frames.
var pauseFrames = regexp.MustCompile(`(?i)(pause(_ctrl_phy|_frames?|_frames_ok)?|xoff(_rx|_tx)?|[rt]x_pause(_frames)?\.nic)$`)

// The interfaces are looked for once, since their counters are read twice a step.
var (
	allInterfaces  = sync.OnceValues(net.Interfaces)
	realInterfaces = sync.OnceValue(func() []string { return This.glob("sys/class/net/*/device") })
)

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

// CarriesIP reports whether what an RDMA port sent was an interface's TCP, as with IPoIB, where both count the same bytes.
func CarriesIP(c results.Counters, port string) bool {
	sent := c[port+"/"+results.TxBytes]
	for key, rise := range c {
		if other, name := results.SplitCounter(key); results.IsRDMA(port) && !results.IsRDMA(other) && other != results.Loopback && name == results.TxBytes &&
			5*rise >= 4*sent && 10*rise <= 11*sent && 2*c[results.Segments] >= c[other+"/"+results.TxPackets] {
			return true
		}
	}
	return false
}
