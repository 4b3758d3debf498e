package transfer

import (
	"net"
	"net/netip"
	"slices"
)

const loopback = "127.0.0.1"

func interfaceAddresses() []netip.Addr {
	all, _ := net.InterfaceAddrs() // without them, loopback still serves this host
	var addresses []netip.Addr
	for _, address := range all {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			addresses = append(addresses, prefix.Addr())
		}
	}
	return addresses
}

// likeliestFirst lists the addresses that another host could dial. Private ones come first, since a cluster's hosts
// seldom reach a public one. Loopback comes last.
func likeliestFirst(addresses []netip.Addr) []string {
	var private, public []string
	for _, address := range addresses {
		switch {
		case !address.IsGlobalUnicast():
			continue
		case address.IsPrivate():
			private = append(private, address.String())
		default:
			public = append(public, address.String())
		}
	}
	return slices.Concat(private, public, []string{loopback})
}
