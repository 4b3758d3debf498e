package accept

import (
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/onehost"
	"commbench/harness/accept/survey"
	"commbench/results"
	"commbench/results/report"
)

const bytesPerMB, secondsPerUs = 1e6, 1e-6

// A metricList gathers metrics.
type metricList []report.Metric

// add takes labels as names and values in turn.
func (l *metricList) add(name, help string, value float64, labels ...string) {
	metric := report.Metric{Name: name, Help: help, Value: value}
	for label := range slices.Chunk(labels, 2) {
		metric.Labels = append(metric.Labels, report.Fact{Name: label[0], Value: label[1]})
	}
	*l = append(*l, metric)
}

// metrics grow with the hosts, and not with their pairs.
func (w wording) metrics() []report.Metric {
	var all metricList
	w.addHostStates(&all)
	if w.run.Header.Acceptance.OneHost {
		w.addOneHostMetrics(&all)
	}
	if w.Diagnosis.HasTypicalLink() {
		w.addLinkMetrics(&all)
	}
	for _, f := range w.wholeFigures() {
		all.add(f.metric, "Of the whole cluster: "+f.name+".", f.value*f.toBaseUnit)
	}
	for _, limit := range w.Contract {
		passed := report.OneIf(limit.Verdict == report.Pass)
		all.add("limit_passed", "Whether a limit was met.", passed, "limit", limit.Key)
	}
	return all
}

func (w wording) addHostStates(all *metricList) {
	isGood := map[string]float64{}
	for _, name := range w.Good {
		isGood[name] = 1
	}
	isBad := map[string]float64{}
	for _, name := range w.Bad {
		isBad[name] = 1
	}
	judged := w.Survey.Hosts
	if focus := w.run.Header.Acceptance.Focus; focus != nil {
		judged = focus
	}
	for _, name := range judged {
		all.add("host_good", "Whether a host passed.", isGood[name], "host", name)
		all.add("host_bad", "Whether a host failed. One in doubt is neither good nor bad.", isBad[name], "host", name)
	}
}

func (w wording) addLinkMetrics(all *metricList) {
	all.add("typical_bytes_per_second", "What a typical link carries.", w.Diagnosis.Bandwidth.Typical*bytesPerMB)
	latency := survey.InvertLatency(w.Diagnosis.Latency.Typical) * secondsPerUs
	all.add("typical_latency_seconds", "The latency of a typical link.", latency)
	directions := [...]string{blame.Sending: "send", blame.Receiving: "receive"}
	for host, levels := range w.Survey.Levels() {
		for direction, level := range levels {
			if level.Best > 0 {
				all.add("host_bytes_per_second", "A host's best bandwidth with any partner.", level.Best*bytesPerMB,
					"host", w.Survey.Hosts[host], "direction", directions[direction])
			}
		}
	}
}

func (w wording) addOneHostMetrics(all *metricList) {
	if latencyUs, mbPerS := onehost.SharedMemory(w.run); mbPerS > 0 {
		all.add("shared_memory_bytes_per_second", "What shared memory carries between two ranks.", mbPerS*bytesPerMB)
		all.add("shared_memory_latency_seconds", "The latency between those ranks.", latencyUs*secondsPerUs)
	}
	for _, n := range w.Nodes {
		for _, port := range n.Ports {
			all.add("port_active", "Whether a port is active.", report.OneIf(!port.Down), "port", port.Name)
			var errors int64
			for _, counter := range results.ErrorCounters {
				errors += n.Errors[port.Name+"/"+counter]
			}
			if n.Uses(port) && !port.NoErrorCounters {
				all.add("port_errors", "The errors that a port has counted since it was reset.", float64(errors),
					"port", port.Name)
			}
		}
	}
}
