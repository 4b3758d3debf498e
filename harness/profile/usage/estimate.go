package usage

import (
	"fmt"
	"math"
	"strings"

	"commbench/results"
	"commbench/results/words"
)

// An estimate is the busiest rank's time in communication, and the part of it that is latency.
type estimate struct{ seconds, latency float64 }

// takesTurns reports whether ranks mostly send and receive with separate blocking calls, so that the two do not overlap.
func (u *usage) takesTurns() bool {
	blocking := u.calls("MPI_Recv")
	return blocking > 0 && 2*min(blocking, u.calls("MPI_Send")+u.calls("MPI_Ssend")) > entry(u.classes, results.ClassP2P).count
}

// openMPIEagerTCP is how much of a message Open MPI sends over TCP unasked. The rest waits for an answer, which queues
// behind the partner's own message, so that beyond this size the two directions of an exchange take turns.
const openMPIEagerTCP = 64 << 10

// overlap returns the size up to which a rank receives while it sends, and says so.
func (u *usage) overlap(network Network) (bytes float64, assumption string) {
	switch {
	case u.takesTurns():
		return 0, "a rank's blocking sends and receives take turns"
	case network.tcp && strings.HasPrefix(u.Library.Version, "Open MPI"):
		return openMPIEagerTCP, "a rank receives while it sends, but with Open MPI over TCP only a message's first 64 KiB"
	}
	return math.Inf(1), "a rank receives while it sends"
}

// A seat is where a rank is taken to be: its host, and the share of the other ranks that are on other hosts.
type seat struct {
	host       string
	neighbours int
	away       float64
}

// seats keeps the run's placement, or with spread gives each rank a host of its own.
func (u *usage) seats(spread bool) []seat {
	seats, onHost := make([]seat, len(u.Seen)), map[string]int{}
	for i, rank := range u.Seen {
		seats[i].host = words.Pick(spread, fmt.Sprint(rank.Rank), rank.Host)
		onHost[seats[i].host]++
	}
	for i := range seats {
		seats[i].neighbours = onHost[seats[i].host]
		seats[i].away = float64(len(seats)-seats[i].neighbours) / float64(max(1, len(seats)-1))
	}
	return seats
}

// A route divides traffic into shares: of the messages that leave the host, of the bytes that the rank must move
// at all, of those that leave the host, and of the bytes that its link carries for this rank.
type route struct{ messages, needed, far, link float64 }

// collectiveRoute follows the best algorithms, since a cost that is too high would hide a gain: a broadcast
// leaves its root once, and a host's ranks combine what they reduce and share what they all gather.
func collectiveRoute(functions []results.FunctionCount, at seat, ranks int) route {
	leaves, shared := math.Ceil(at.away), 1/float64(at.neighbours)
	var sum route
	var total float64
	for _, f := range functions {
		has := func(word string) bool { return strings.Contains(strings.ToLower(f.Name), word) }
		needed, far, link := 1.0, at.away, 1.0
		switch {
		case has("bcast"):
			needed, far = 1/float64(max(1, ranks-1)), leaves
		case has("reduce_scatter"), has("allgather") && !has("neighbor"):
			link = shared
		case has("reduce"), has("scan"):
			far, link = leaves, shared
		case !has("gather") && !has("scatter") && !has("alltoall"):
			continue
		}
		bytes := float64(f.Bytes)
		sum, total = route{0, sum.needed + bytes*needed, sum.far + bytes*needed*far, sum.link + bytes*needed*far*link}, total+bytes
	}
	if total == 0 {
		return route{leaves, 1, at.away, at.away}
	}
	return route{leaves, sum.needed / total, sum.far / sum.needed, sum.link / total}
}

// inflow returns the point-to-point bytes that each rank receives, and the bytes that enter each host:
// those from other hosts, and the blocks of gathers whose root is always there.
func (u *usage) inflow(seats []seat, spread bool) (ofRank map[int]int64, ofHost map[string]float64) {
	ofRank, ofHost = map[int]int64{}, map[string]float64{}
	hostOf, gathered, allGathered, roots := map[int]string{}, map[string]float64{}, 0.0, []string(nil)
	for i, rank := range u.Seen {
		hostOf[rank.Rank] = seats[i].host
		var gathers tally
		for _, f := range rank.Functions {
			if name := strings.ToLower(f.Name); strings.HasPrefix(name, "mpi_gather") || strings.HasPrefix(name, "mpi_igather") {
				gathers.add(f.Calls, f.Bytes, 0)
			}
		}
		gathered[seats[i].host], allGathered = gathered[seats[i].host]+float64(gathers.bytes), allGathered+float64(gathers.bytes)
		if gathers.count > 0 && gathers.bytes == 0 {
			roots = append(roots, seats[i].host)
		}
	}
	for _, host := range roots {
		ofHost[host] += (allGathered - gathered[host]) / float64(len(roots))
	}
	for _, rank := range u.Seen {
		for _, p := range rank.Partners {
			ofRank[p.Rank] += p.Bytes
			if host, seen := hostOf[p.Rank]; seen && crosses(rank, p, spread) {
				ofHost[host] += float64(p.Bytes)
			}
		}
	}
	return ofRank, ofHost
}

func crosses(from results.RankProfile, to results.PartnerCount, spread bool) bool {
	return words.Pick(spread, to.Rank != from.Rank, to.Locality != results.IntraNode)
}

// estimate costs each rank's messages one after another, and holds each host to its link's bandwidth in each direction.
func (u *usage) estimate(network Network) (worst estimate) {
	within, between := network.within, words.Pick(network.between == nil, network.within, network.between)
	// A run on one host asks what it would cost with its ranks on the network.
	spread := len(u.hosts) == 1 && network.between != nil
	overlap, _ := u.overlap(network)
	rounds, seats := math.Ceil(math.Log2(float64(max(2, u.Ranks)))), u.seats(spread)
	received, entering := u.inflow(seats, spread)
	leaving := map[string]float64{}
	for i, rank := range u.Seen {
		var all, across tally
		for _, p := range rank.Partners {
			if all.add(p.Messages, p.Bytes, 0); crosses(rank, p, spread) {
				across.add(p.Messages, p.Bytes, 0)
			}
		}
		at, far := seats[i], float64(across.bytes)/float64(max(1, all.bytes))
		routes := map[results.Class]route{
			results.ClassP2P:        {float64(across.count) / float64(max(1, all.count)), 1, far, far},
			results.ClassCollective: collectiveRoute(rank.Functions, at, u.Ranks),
			results.ClassOneSided:   {at.away, 1, at.away, at.away},
		}
		var own estimate
		for _, bucket := range rank.Sizes {
			r := routes[bucket.Class]
			messages, size := float64(bucket.Messages), r.needed*float64(bucket.Bytes)/float64(max(1, bucket.Messages))
			if bucket.Class == results.ClassP2P {
				answered := min(1, float64(received[rank.Rank]+1)/float64(all.bytes+1))
				messages *= 1 + answered*max(0, 1-overlap/max(1, size))
			}
			cost := func(curve timeCurve, ofMessages, ofBytes float64) {
				if curve != nil {
					latency := messages * ofMessages * words.Pick(bucket.Class == results.ClassCollective, rounds, 1) * curve.at(0) / 1e6
					own = estimate{own.seconds + latency + messages*ofBytes*max(0, curve.at(size)-curve.at(0))/1e6, own.latency + latency}
				}
			}
			cost(between, r.messages, r.far)
			cost(within, 1-r.messages, 1-r.far)
			leaving[at.host] += float64(bucket.Bytes) * r.link
		}
		if own.seconds = max(own.seconds, max(leaving[at.host], entering[at.host])*between.perByte()/1e6); own.seconds > worst.seconds {
			worst = own
		}
	}
	return worst
}
