package graph

import (
	"reflect"
	"slices"
	"testing"
)

func TestRosterIgnoresCase(t *testing.T) {
	var roster Roster
	roster.Add("Node2", "node1", "NODE2")
	if !slices.Equal(roster.Hosts, []string{"Node2", "node1"}) || roster.Index("NODE1") != 1 {
		t.Error(roster)
	}
	if _, known := roster.Find("node3"); known {
		t.Error("node3 was never added")
	}
}

func TestComponentsComeLargestFirst(t *testing.T) {
	connected := NewComponents(6)
	connected.Join(0, 5)
	connected.Join(4, 1)
	connected.Join(2, 4)
	groups := connected.Groups(2)
	if want := []Group{{Hosts: []int{1, 2, 4}}, {Hosts: []int{0, 5}}}; !reflect.DeepEqual(groups, want) {
		t.Errorf("got %v, want %v", groups, want)
	}
	if got := Membership(6, groups); !slices.Equal(got, []int{2, 1, 1, NoGroup, 1, 2}) {
		t.Error(got)
	}
}

func TestNearestPrefersTheSameGroup(t *testing.T) {
	groupOf := []int{1, 1, 1, 2, 2, 1}
	got := Nearest(2, groupOf, 3, func(other int) bool { return other != 0 })
	if want := []int{1, 5, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
