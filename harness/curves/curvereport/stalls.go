package curvereport

import (
	"commbench/harness/curves"
	"commbench/results/report"
)

const stallColumns = "at,kernel,locality,ranks,bytes,us,typical_us,last_in_rank,last_out_rank"

// stallTable lists the stalls that were kept. Its times are those of whole repetitions.
func stallTable(measured []*curves.Curve) report.Table {
	withDistance := hasDistances(measured)
	var rows []report.Row
	for _, stall := range curves.StallsOf(curves.AllSizes(measured)) {
		s := stall.Where
		knowsOrder := s.Declared.NeedsOneClock()
		row := report.Row{
			stall.At.Format(report.TimeLayout),
			s.Kernel,
			string(s.Locality),
			s.Ranks,
			s.Bytes,
			float64(stall.Ns) / 1e3,
			s.TypicalNs / 1e3,
			report.CellIf(knowsOrder, stall.LastIn),
			report.CellIf(knowsOrder, stall.LastOut),
		}
		if withDistance {
			row = append(row, distanceCell(s.Curve))
		}
		rows = append(rows, row)
	}
	if withDistance {
		return report.SortedByTime(stallColumns+","+distanceColumn, rows)
	}
	return report.SortedByTime(stallColumns, rows)
}
