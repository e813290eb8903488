<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- The tree of cluster.yaml, with the settings under which SMPI runs fastest: plain max-min
     sharing, small stacks, no timing of computation, and sends that wait for delivery, without
     which a stream's backlog costs it quadratic time. The algorithms are those of the scenarios. -->
<platform version="4.1">
  <config>
    <prop id="network/crosstraffic" value="0"/>
    <prop id="network/TCP-gamma" value="1e18"/>
    <prop id="smpi/simulate-computation" value="no"/>
    <prop id="smpi/send-is-detached-thresh" value="0"/>
    <prop id="smpi/alltoall" value="pair"/>
    <prop id="smpi/allreduce" value="rdb"/>
  </config>
  <cluster id="tree" prefix="node" suffix="" radical="0-511" speed="1Gf" core="4"
           topology="FAT_TREE" topo_parameters="2;16,32;1,8;1,1" sharing_policy="SPLITDUPLEX"
           bw="100Gbps" lat="400ns" loopback_bw="8GBps" loopback_lat="250ns"/>
</platform>
