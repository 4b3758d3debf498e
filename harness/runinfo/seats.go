package runinfo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/words"
)

// mostSeatLines keeps the description short where many hosts differ. The result file has every rank's seat.
const mostSeatLines = 8

// describeSeats says which cores and NUMA nodes the ranks had, with one line for the hosts that had the same.
func describeSeats(run *results.Run) string {
	var texts []string
	hostsWith := map[string][]string{}
	for _, launch := range run.Launches {
		start := launch.Start
		if start == nil || len(start.Seats) != len(start.HostOf) {
			continue
		}
		for host, ranks := range start.RanksByHost() {
			text := describeRanks(start.Seats, ranks)
			if hostsWith[text] == nil && text != "" {
				texts = append(texts, text)
			}
			hostsWith[text] = append(hostsWith[text], start.Hosts[host].Name)
		}
	}
	var lines []string
	for _, text := range texts[:min(len(texts), mostSeatLines)] {
		lines = append(lines, notation.Compress(words.Distinct(hostsWith[text]))+": "+text)
	}
	if more := len(texts) - len(lines); more > 0 {
		lines = append(lines, "and "+words.Count(more, "other placement"))
	}
	return strings.Join(lines, "\n")
}

// describeRanks lists one host's cores by NUMA node: "cores 0-3 of NUMA node 0, core 32 of NUMA node 1".
func describeRanks(seats []results.Seat, ranks []int) string {
	var nodes []int
	coresOn := map[int][]int{}
	for _, rank := range ranks {
		seat := seats[rank]
		if seat.NUMA == nil {
			continue
		}
		nodes = append(nodes, *seat.NUMA)
		if seat.Core != nil {
			coresOn[*seat.NUMA] = append(coresOn[*seat.NUMA], *seat.Core)
		}
	}
	var phrases []string
	for _, node := range words.Distinct(nodes) {
		phrases = append(phrases, fmt.Sprintf("%s of NUMA node %d", nameCores(words.Distinct(coresOn[node])), node))
	}
	return strings.Join(phrases, ", ")
}

// nameCores writes rising numbers as the kernel does: "cores 0-3,8".
func nameCores(cores []int) string {
	switch len(cores) {
	case 0:
		return "changing cores"
	case 1:
		return fmt.Sprint("core ", cores[0])
	}
	var ranges []string
	for _, first := range cores {
		if slices.Contains(cores, first-1) {
			continue
		}
		last := first
		for slices.Contains(cores, last+1) {
			last++
		}
		text := strconv.Itoa(first)
		if last > first {
			text += "-" + strconv.Itoa(last)
		}
		ranges = append(ranges, text)
	}
	return "cores " + strings.Join(ranges, ",")
}
