package host

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"commbench/results"
)

// interfaces lists the network interfaces that are up.
func (r Root) interfaces() []results.Port {
	var ports []results.Port
	for _, folder := range r.glob("sys/class/net/*") {
		if readText(folder, "operstate") != "up" {
			continue
		}
		mtu, _ := readNumber(folder, "mtu")
		ports = append(ports, results.Port{Name: filepath.Base(folder), MTU: int(mtu), Mbit: linkSpeed(folder)})
	}
	return ports
}

// paravirtual has the drivers of virtual machines' interfaces.
var paravirtual = map[string]bool{"virtio_net": true, "vif": true, "vmxnet3": true, "hv_netvsc": true}

// linkSpeed returns an interface's speed in Mbit/s, or 0 if it is unknown.
// Virtual devices make up a speed: a veth says 10 Gbit/s whatever it carries.
func linkSpeed(folder string) int64 {
	driver, err := os.Readlink(filepath.Join(folder, "device/driver"))
	if err != nil || paravirtual[filepath.Base(driver)] {
		return 0
	}
	speed, _ := readNumber(folder, "speed")
	return max(0, speed)
}

const rdmaPortFolders = "sys/class/infiniband/*/ports/*"

// rdmaName names the port in a folder as libraries do, such as mlx5_0:1.
func rdmaName(folder string) string {
	device := filepath.Dir(filepath.Dir(folder))
	return filepath.Base(device) + ":" + filepath.Base(folder)
}

// rdmaPorts lists the RDMA ports that are active.
func (r Root) rdmaPorts() []results.Port {
	var ports []results.Port
	for _, folder := range r.glob(rdmaPortFolders) {
		if !strings.HasSuffix(readText(folder, "state"), "ACTIVE") {
			continue
		}
		port := results.Port{Name: rdmaName(folder), RDMA: true}
		port.Mbit, port.Lanes = parseRate(readText(folder, "rate"))
		_, port.CountsResends = readNumber(folder, ackTimeouts)
		ports = append(ports, port)
	}
	return ports
}

// parseRate reads a rate such as "100 Gb/sec (4X EDR)". What it cannot read is 0.
func parseRate(rate string) (mbit int64, lanes int) {
	speed, rest, _ := strings.Cut(rate, " Gb/sec (")
	width, _, _ := strings.Cut(rest, "X")
	gbit, _ := strconv.ParseFloat(speed, 64)
	lanes, _ = strconv.Atoi(width)
	return int64(gbit * 1000), lanes
}
