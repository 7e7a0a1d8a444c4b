# shellcheck shell=bash
# Sourced after jdk.sh: runs a script on an emulated Tiger Lake, under Linux and with a copy of the JDK.

# shellcheck source=bin/debian.sh
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"

readonly LIBRARIES=usr/lib/x86_64-linux-gnu
readonly SILENT_MINUTES=30
tools=$cache/bochs

# Debian 13's programs need its own loader and libraries.
with_loader=("$tools/$LIBRARIES/ld-linux-x86-64.so.2" --library-path "$tools/$LIBRARIES")

fetch_bochs() (
  lock_cache
  unpack bochs amd64 with-dependencies bochs bochsbios vgabios bochs-term busybox-static xorriso isolinux \
    syslinux-common linux-image-cloud-amd64
)

# add_system GUEST
add_system() {
  mkdir -p "$1"/{bin,dev,proc,sys,tmp,lib64,"$LIBRARIES"}
  cp "$tools/usr/bin/busybox" "$1/bin"
  cp "$tools/$LIBRARIES/ld-linux-x86-64.so.2" "$1/lib64"
  cp "$tools/$LIBRARIES"/lib{c.so.6,m.so.6,dl.so.2,pthread.so.0,rt.so.1,z.so.1,gcc_s.so.1,stdc++.so.6} "$1/$LIBRARIES"
  "$JAVA_HOME/bin/jlink" --output "$1/jdk" --generate-cds-archive \
    --add-modules java.instrument,java.logging,jdk.internal.vm.ci,jdk.management,jdk.unsupported >/dev/null
  cat >"$1/init" <<'INIT'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc && mount -t sysfs sys /sys && mount -t devtmpfs dev /dev
JAVA_HOME=/jdk sh /run.sh
echo "exit status $?"
sleep 1
poweroff -f
INIT
  chmod +x "$1/init"
}

# make_disc GUEST WORK
make_disc() {
  local disc=$2/disc
  mkdir -p "$disc"
  (cd "$1" && find . | "$tools/usr/bin/busybox" cpio -o -H newc) >"$disc/initrd"
  cp "$tools"/boot/vmlinuz-* "$disc/linux"
  cp "$tools/usr/lib/ISOLINUX/isolinux.bin" "$tools/usr/lib/syslinux/modules/bios/ldlinux.c32" "$disc"
  # Linux cannot boot with the cleared features as Bochs describes them. A panic becomes a triple fault, which ends Bochs.
  echo "default /linux initrd=/initrd console=ttyS0 quiet mitigations=off nokaslr cryptomgr.notests" \
    "clearcpuid=xsaves,xsavec,fsrm,pku panic=-1 reboot=triple" >"$disc/isolinux.cfg"
  "${with_loader[@]}" "$tools/usr/bin/xorriso" -as mkisofs -o "$2/disc.iso" -b isolinux.bin -no-emul-boot \
    -boot-load-size 4 -boot-info-table "$disc" 2>"$2/xorriso.log" || die "could not make a boot disc; see $2/xorriso.log"
  rm -r "$disc"
}

# boot WORK: shows the guest's console until Bochs ends, or the guest has long been silent.
boot() (
  cd "$1" || exit
  cat >bochsrc <<CONFIG
cpu: model=tigerlake, ips=400000000, reset_on_triple_fault=0
memory: guest=2048, host=2048
romimage: file="$tools/usr/share/bochs/BIOS-bochs-latest"
vgaromimage: file="$tools/usr/share/vgabios/vgabios.bin"
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=/dev/fd/3
display_library: term
sound: driver=dummy
log: bochs.log
panic: action=fatal
error: action=ignore
CONFIG
  export LTDL_LIBRARY_PATH=$tools/$LIBRARIES/bochs/plugins TERM=vt100
  exec 4< <(exec "${with_loader[@]}" "$tools/usr/bin/bochs-bin" -q -f bochsrc 3>&1 </dev/null >screen 2>&1)
  bochs=$!
  trap 'kill -KILL "$bochs" 2>/dev/null || true' EXIT
  while IFS= read -r -t $((60 * SILENT_MINUTES)) -u 4 line; do
    echo "${line%$'\r'}"
  done | tee console
)

# run_in_bochs GUEST WORK: the folder GUEST becomes the root, and its run.sh runs there. Fails if that does.
run_in_bochs() {
  fetch_bochs
  add_system "$1"
  make_disc "$1" "$2"
  echo "weft: booting Bochs; the first case takes several minutes" >&2
  boot "$2"
  grep -q '^exit status' "$2/console" || die "the guest died or hung; see console, screen and bochs.log in $2"
  grep -q '^exit status 0' "$2/console"
}
