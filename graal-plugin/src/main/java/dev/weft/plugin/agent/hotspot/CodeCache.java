package dev.weft.plugin.agent.hotspot;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import jdk.internal.misc.Unsafe;

/**
 * Lists the compiled code, without a lock or a safepoint. The code heaps only ever grow, so they are safe to read
 * directly. A walk that races with the compilers may miss some code, which the next walk then finds.
 */
public final class CodeCache {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int IN_USE = 0;
    private static final int FREE_SEGMENT = 0xff;
    private static final int MOST_METADATA = 1 << 16;
    private static final int LARGEST_CODE = 1 << 20;

    private final ProcessMemory memory;
    private final List<Heap> heaps = new ArrayList<>();
    private final long blockLength;
    private final long blockUsed;
    private final long blockSize;
    private final long nmethodSize;
    private final long nmethodKind;
    private final long kind;
    private final long headerSize;
    private final long blobSize;
    private final long state;
    private final long id;
    private final long tier;
    private final long method;
    private final long entryBci;
    private final long mutableData;
    private final long mutableDataSize;
    private final long relocationSize;

    private record Heap(long start, long endAddress, int segmentShift, long segmentMap) {}

    CodeCache(VmStructs vm, ProcessMemory memory) {
        this.memory = memory;
        blockLength = vm.get("HeapBlock::Header::_length");
        blockUsed = vm.get("HeapBlock::Header::_used");
        blockSize = vm.get("HeapBlock");
        nmethodSize = vm.get("nmethod");
        nmethodKind = vm.get("CodeBlobKind::Nmethod");
        kind = vm.get("CodeBlob::_kind");
        headerSize = vm.get("CodeBlob::_header_size");
        blobSize = vm.get("CodeBlob::_size");
        state = vm.get("nmethod::_state");
        id = vm.get("nmethod::_compile_id");
        tier = vm.get("nmethod::_comp_level");
        method = vm.get("nmethod::_method");
        entryBci = vm.get("nmethod::_entry_bci");
        mutableData = vm.get("CodeBlob::_mutable_data");
        mutableDataSize = vm.get("CodeBlob::_mutable_data_size");
        relocationSize = vm.get("CodeBlob::_relocation_size");

        long list = memory.pointer(vm.get("CodeCache::_heaps"));
        int count = memory.int32(list + vm.get("GrowableArrayBase::_len"));
        for (long heap : memory.pointers(memory.pointer(list + vm.get("GrowableArray<int>::_data")), count)) {
            long space = heap + vm.get("CodeHeap::_memory");
            heaps.add(new Heap(
                    memory.pointer(space + vm.get("VirtualSpace::_low")),
                    space + vm.get("VirtualSpace::_high"),
                    memory.int32(heap + vm.get("CodeHeap::_log2_segment_size")),
                    memory.pointer(heap + vm.get("CodeHeap::_segmap") + vm.get("VirtualSpace::_low"))));
        }
    }

    /** The code that is in use, and whose compile id is wanted. */
    public List<Nmethod> list(IntPredicate wanted) {
        List<Nmethod> found = new ArrayList<>();
        for (Heap heap : heaps) {
            long lastBlock = UNSAFE.getLongVolatile(null, heap.endAddress) - blockSize - nmethodSize;
            for (long block = heap.start; block <= lastBlock; ) {
                long segments = Integer.toUnsignedLong(UNSAFE.getInt(block + blockLength));
                if (segments == 0) {
                    break;
                }
                long blob = block + blockSize;
                if (UNSAFE.getByte(block + blockUsed) == 1 && isNmethodInUse(blob)) {
                    int compileId = UNSAFE.getInt(blob + id);
                    if (compileId > 0 && wanted.test(compileId)) {
                        found.add(nmethod(blob));
                    }
                }
                block += segments << heap.segmentShift;
            }
        }
        return found;
    }

    /** The code that holds an instruction, if it is a compiled method that is in use. */
    public Optional<Nmethod> containing(long instruction) {
        for (Heap heap : heaps) {
            long end = UNSAFE.getLongVolatile(null, heap.endAddress) - blockSize - nmethodSize;
            if (instruction >= heap.start && instruction < end) {
                // Each segment has a byte that says how far to step back towards the start of its block.
                long segment = (instruction - heap.start) >> heap.segmentShift;
                int step = UNSAFE.getByte(heap.segmentMap + segment) & 0xff;
                while (step != 0 && step != FREE_SEGMENT && step <= segment) {
                    segment -= step;
                    step = UNSAFE.getByte(heap.segmentMap + segment) & 0xff;
                }
                long blob = heap.start + (segment << heap.segmentShift) + blockSize;
                return step == 0 && isNmethodInUse(blob) ? Optional.of(nmethod(blob)) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    private Nmethod nmethod(long blob) {
        return new Nmethod(
                blob,
                UNSAFE.getInt(blob + id),
                UNSAFE.getByte(blob + tier),
                UNSAFE.getLong(blob + method),
                UNSAFE.getInt(blob + entryBci));
    }

    private boolean isNmethodInUse(long blob) {
        return UNSAFE.getByte(blob + kind) == nmethodKind
                && UNSAFE.getChar(blob + headerSize) == nmethodSize
                && UNSAFE.getByte(blob + state) == IN_USE
                && UNSAFE.getByte(blob + tier) > 0;
    }

    /** Whether some code seems to hold a call that HotSpot has bound to a method's compiled code. */
    public boolean calls(Nmethod caller, long callee) {
        int size = Math.clamp(UNSAFE.getInt(caller.address() + blobSize), 0, LARGEST_CODE);
        return DirectCalls.targets(memory.read(caller.address(), size))
                .anyMatch(offset -> containing(caller.address() + offset)
                        .filter(code -> code.method() == callee && code.id() != caller.id())
                        .isPresent());
    }

    /** The addresses of the methods and classes that some code refers to. Every method that it inlined is one. */
    public long[] metadata(Nmethod code) {
        int start = UNSAFE.getInt(code.address() + relocationSize);
        int count = (UNSAFE.getInt(code.address() + mutableDataSize) - start) / Long.BYTES;
        return memory.pointers(
                UNSAFE.getLong(code.address() + mutableData) + start, Math.clamp(count, 0, MOST_METADATA));
    }
}
