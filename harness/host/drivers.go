package host

import "commbench/results"

// A counterFile is a file in which a driver counts something. Files with the same counter are added up.
type counterFile struct {
	// path is below the port's folder.
	path    string
	counter string
	// unit, unless zero, is how many bytes one count stands for.
	unit int64
	// most, unless zero, is the value at which the counter stops.
	most int64
}

// A driver says how the ports of one kind of RDMA adapter describe themselves.
type driver struct {
	name string
	// modules are the kernel's names for the driver of the adapter's PCI function.
	modules []string
	// fabric is empty where the port's link layer tells.
	fabric results.Fabric
	// counters are read beside standardCounters. Where a kernel has renamed a file, both names are listed.
	counters []counterFile
	// hidesResends says that MPI's packets are sent again by a library in user space, where nothing counts them.
	hidesResends bool
	// inventsRate says that the port's rate is not that of any link.
	inventsRate bool
	// inSoftware says that the port counts no bytes, since the interface beneath it does.
	inSoftware bool
}

// The InfiniBand specification counts data in words of 32 bits, and stops each error counter when all its bits are set.
const (
	wordBytes = 4
	most16    = 1<<16 - 1
	most8     = 1<<8 - 1
	most4     = 1<<4 - 1
)

// standardCounters are those of the kernel's Documentation/ABI/stable/sysfs-class-infiniband.
// A port has them if its driver answers InfiniBand's performance management.
var standardCounters = []counterFile{
	{path: "counters/port_xmit_data", counter: results.TxBytes, unit: wordBytes},
	{path: "counters/port_rcv_data", counter: results.RxBytes, unit: wordBytes},
	{path: "counters/port_xmit_packets", counter: results.TxPackets},
	{path: "counters/port_xmit_discards", counter: results.TxDropped},
	{path: "counters/excessive_buffer_overrun_errors", counter: results.RxOverruns},
	{path: "counters/port_rcv_errors", counter: results.RxErrors, most: most16},
	{path: "counters/symbol_error", counter: results.SymbolErrors, most: most16},
	{path: "counters/local_link_integrity_errors", counter: results.IntegrityErrors, most: most4},
	{path: "counters/link_error_recovery", counter: results.Recoveries, most: most8},
	{path: "counters/link_downed", counter: results.Flaps, most: most8},
}

// drivers has the drivers whose own counters are known. The names of the files are from each driver's source.
var drivers = []driver{
	{
		name:    "mlx5",
		modules: []string{"mlx5_core", "mlx5_core.sf"},
		counters: []counterFile{
			{path: "hw_counters/out_of_buffer", counter: results.RxDropped},
			{path: "hw_counters/packet_seq_err", counter: results.SequenceErrors},
			{path: "hw_counters/local_ack_timeout_err", counter: results.AckTimeouts},
			{path: "hw_counters/roce_adp_retrans", counter: results.ResentPackets},
		},
	},
	{
		name:    "efa",
		modules: []string{"efa"},
		fabric:  results.EFA,
		// An instance may be held to less than its adapter's rate.
		inventsRate: true,
		counters: []counterFile{
			{path: "hw_counters/tx_bytes", counter: results.TxBytes},
			{path: "hw_counters/rx_bytes", counter: results.RxBytes},
			{path: "hw_counters/tx_pkts", counter: results.TxPackets},
			{path: "hw_counters/rx_drops", counter: results.RxErrors},
			{path: "hw_counters/retrans_pkts", counter: results.ResentPackets},
		},
	},
	{
		name:    "hfi1",
		modules: []string{"hfi1"},
		fabric:  results.OmniPath,
		// Its counters are for verbs, and MPI uses PSM2 or OPX.
		hidesResends: true,
		counters: []counterFile{
			{path: "hw_counters/RcResend", counter: results.ResentPackets},
			{path: "hw_counters/RcTimeOut", counter: results.AckTimeouts},
		},
	},
	{
		name:    "bnxt",
		modules: []string{"bnxt_en"},
		counters: []counterFile{
			{path: "hw_counters/tx_bytes", counter: results.TxBytes},
			{path: "hw_counters/rx_bytes", counter: results.RxBytes},
			{path: "hw_counters/tx_pkts", counter: results.TxPackets},
			{path: "hw_counters/rx_roce_discards", counter: results.RxDropped},
			{path: "hw_counters/rx_roce_errors", counter: results.RxErrors},
			{path: "hw_counters/seq_err_naks_rcvd", counter: results.SequenceErrors},
			{path: "hw_counters/packet_seq_err", counter: results.SequenceErrors},
			{path: "hw_counters/to_retransmits", counter: results.AckTimeouts},
			{path: "hw_counters/local_ack_timeout_err", counter: results.AckTimeouts},
		},
	},
	{
		name:    "irdma",
		modules: []string{"ice", "i40e", "idpf"},
		counters: []counterFile{
			{path: "hw_counters/ip4OutOctets", counter: results.TxBytes},
			{path: "hw_counters/ip6OutOctets", counter: results.TxBytes},
			{path: "hw_counters/ip4InOctets", counter: results.RxBytes},
			{path: "hw_counters/ip6InOctets", counter: results.RxBytes},
			{path: "hw_counters/ip4OutPkts", counter: results.TxPackets},
			{path: "hw_counters/ip6OutPkts", counter: results.TxPackets},
			{path: "hw_counters/ip4InDiscards", counter: results.RxDropped},
			{path: "hw_counters/ip6InDiscards", counter: results.RxDropped},
			{path: "hw_counters/RetransSegs", counter: results.ResentPackets},
		},
	},
	{
		name:        results.SoftRoCE,
		inventsRate: true,
		inSoftware:  true,
		counters: []counterFile{
			{path: "hw_counters/sent_pkts", counter: results.TxPackets},
			{path: "hw_counters/rcvd_seq_err", counter: results.SequenceErrors},
			{path: "hw_counters/completer_retry_err", counter: results.AckTimeouts},
		},
	},
	slingshot,
}

// slingshot's adapters are in a class of their own. The folder of a port is that of its PCI function.
var slingshot = driver{
	name:   "cxi",
	fabric: results.Slingshot,
	counters: []counterFile{
		{path: "telemetry/hni_sts_tx_ok_octets", counter: results.TxBytes},
		{path: "telemetry/hni_sts_rx_ok_octets", counter: results.RxBytes},
		{path: "telemetry/pct_req_ordered", counter: results.TxPackets},
		{path: "telemetry/pct_req_unordered", counter: results.TxPackets},
		{path: "telemetry/hni_pcs_uncorrected_cw", counter: results.SymbolErrors},
		{path: "telemetry/pct_spt_timeouts", counter: results.AckTimeouts},
		{path: "telemetry/pct_sct_timeouts", counter: results.AckTimeouts},
	},
}
