package results

import (
	"strings"
	"time"
)

// evenlyBlocked is the longest point of format 1 whose block medians are taken to lie evenly in time.
// In a longer one they were halved again and again, and when each was taken is not known.
const evenlyBlocked = time.Second

// migrateFormat1 gives a record of format 1 what format 2 has in its place.
func migrateFormat1(record *Record) {
	if record.Start != nil {
		for _, host := range record.Start.Hosts {
			for i, port := range host.Ports {
				// The resend counters that format 1 read are those of this driver.
				host.Ports[i].CountsResends = strings.HasPrefix(port.Name, "mlx5_")
			}
		}
	}
	if point := record.Point; point != nil && point.Times.consistent() {
		point.Stretches = stretchesOfFormat1(point)
	}
}

func stretchesOfFormat1(p *Point) []Stretch {
	blocks, span := int64(len(p.Times.Blocks)), p.Ended.Sub(p.Began)
	if blocks == 0 || blocks > p.Times.Count || span > evenlyBlocked {
		return []Stretch{NewStretch(p.Began, p.Ended, &p.Times)}
	}
	var stretches []Stretch
	for i := range blocks {
		share := func(total int64) int64 { return total*(i+1)/blocks - total*i/blocks }
		from := p.Began.Add(span * time.Duration(i) / time.Duration(blocks))
		stretches = append(stretches, Stretch{
			From: from, To: from.Add(time.Duration(share(int64(span)))),
			Samples: share(p.Times.Count), SumNs: share(p.Times.Sum), QuantilesNs: p.Times.Blocks[i : i+1],
		})
	}
	return stretches
}
