package catalog

import (
	"commbench/kernels/schedule"
	"commbench/results"
)

var (
	orderedExchange = Algorithm{
		Operations: "ordered_exchange",
		Schedule:   orderedSchedule,
		Remedy:     "An alltoall can avoid it with an ordered exchange.",
	}
	algorithmOption = Option{
		Name: "algorithm", Placeholder: "list",
		Help: "run the library's alltoall, an ordered exchange that fills no queue, or both: library,ordered",
		Value: ChoiceList{
			Choices: []string{results.AlgorithmLibrary, results.AlgorithmOrdered},
			Default: results.AlgorithmLibrary,
			Set:     func(s *Settings, algorithms []string) { s.Algorithms = algorithms },
		},
		Describe: func(variant results.Variant) string {
			if variant.Algorithm == results.AlgorithmLibrary {
				return ""
			}
			return variant.Algorithm
		},
	}
)

// orderedSchedule lays the moves out as struct move in ordered.c has them.
func orderedSchedule(at Place) []int32 {
	var numbers []int32
	for _, move := range schedule.OrderedMoves(at.HostOf, at.Rank) {
		numbers = append(numbers, move.TurnFrom, move.From, move.To, move.TurnTo)
	}
	return numbers
}
