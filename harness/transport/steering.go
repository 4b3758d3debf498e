// Package transport knows the settings with which MPI libraries and their transports choose a port.
// It makes those that steer a library to one port, and it reads those that a user has made.
package transport

import (
	"strings"

	"commbench/results"
)

// Steering returns the variables that keep every kind of library to one port.
// A library ignores those of the others. Whether it obeyed its own is for the port's counters to show.
func Steering(port results.Port) []string {
	if results.IsRDMA(port.Name) {
		return steeringRDMA(port)
	}
	variables := assign(port.Name, ucxDevices, openMPIInclude, "FI_TCP_IFACE", "FI_SOCKETS_IFACE")
	if port.Address.IsValid() {
		// MPICH's ch3:nemesis and ch3:sock tell the other ranks to connect to this address.
		address := port.Address.Addr().String()
		addresses := assign(address, "MPIR_CVAR_CH3_INTERFACE_HOSTNAME", "MPICH_INTERFACE_HOSTNAME")
		variables = append(variables, addresses...)
	}
	return variables
}

func steeringRDMA(port results.Port) []string {
	device, _, _ := strings.Cut(port.Name, ":")
	switch port.Fabric {
	case results.Slingshot:
		return assign(device, "FI_CXI_DEVICE_NAME")
	case results.EFA:
		return assign(device, "FI_EFA_IFACE")
	}
	variables := assign(port.Name, ucxDevices, "FI_MLX_DEVICES", "OMPI_MCA_btl_openib_if_include")
	variables = append(variables, assign(device, "FI_VERBS_DEVICE_NAME", "PSM3_NIC", "MV2_IBA_HCA", "MVP_IBA_HCA")...)
	if port.Interface != "" {
		variables = append(variables, assign(port.Interface, "FI_VERBS_IFACE")...)
	}
	if unit, isOmniPath := strings.CutPrefix(device, "hfi1_"); isOmniPath {
		variables = append(variables, assign(unit, "HFI_UNIT", "FI_OPX_HFI_SELECT")...)
		variables = append(variables, "PSM2_MULTIRAIL=0")
	}
	return variables
}

// assign gives several variables the same value.
func assign(value string, names ...string) (variables []string) {
	for _, name := range names {
		variables = append(variables, name+"="+value)
	}
	return variables
}
