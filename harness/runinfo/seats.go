package runinfo

import (
	"fmt"
	"strconv"
	"strings"

	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/words"
)

// mostSeatLines keeps the description short where many hosts differ. The result file has every rank's seat.
const mostSeatLines = 8

// describeSeats says which cores and NUMA nodes the ranks had.
func describeSeats(run *results.Run) string {
	return describeHosts(run, func(start *results.Start, _ int, ranks []int) string {
		if len(start.Seats) != len(start.HostOf) {
			return ""
		}
		return describeRanks(start.Seats, ranks)
	})
}

// describeGPUs says which GPU each rank had: "rank 0 on GPU 0000:3b:00.0 (NVIDIA H100, NUMA node 0)".
func describeGPUs(run *results.Run) string {
	return describeHosts(run, func(start *results.Start, host int, _ []int) string {
		var phrases []string
		for _, gpu := range start.Hosts[host].GPUs {
			phrases = append(phrases, describeGPU(gpu))
		}
		return strings.Join(phrases, ", ")
	})
}

func describeGPU(gpu results.GPU) string {
	verb := " on "
	if len(gpu.Ranks) > 1 {
		verb = " sharing "
	}
	var facts []string
	if gpu.Name != "" {
		facts = append(facts, gpu.Name)
	}
	if gpu.NUMA != nil {
		facts = append(facts, fmt.Sprint("NUMA node ", *gpu.NUMA))
	}
	phrase := nameNumbers("rank", gpu.Ranks) + verb + "GPU " + gpu.ID
	if facts != nil {
		phrase += " (" + strings.Join(facts, ", ") + ")"
	}
	return phrase
}

// describeHosts has one line for the hosts that have the same description. It leaves out those that have none.
func describeHosts(run *results.Run, describe func(start *results.Start, host int, ranks []int) string) string {
	var texts []string
	hostsWith := map[string][]string{}
	for _, launch := range run.Launches {
		start := launch.Start
		if start == nil {
			continue
		}
		for host, ranks := range start.RanksByHost() {
			text := describe(start, host, ranks)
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

func nameCores(cores []int) string {
	if len(cores) == 0 {
		return "changing cores"
	}
	return nameNumbers("core", cores)
}

// nameNumbers writes rising numbers as the kernel does: "cores 0-3,8".
func nameNumbers(noun string, numbers []int) string {
	if len(numbers) == 1 {
		return fmt.Sprint(noun, " ", numbers[0])
	}
	var ranges []string
	for i := 0; i < len(numbers); i++ {
		text := strconv.Itoa(numbers[i])
		first := i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		if i > first {
			text += "-" + strconv.Itoa(numbers[i])
		}
		ranges = append(ranges, text)
	}
	return noun + "s " + strings.Join(ranges, ",")
}
