package dev.weft.intrinsics;

import dev.weft.intrinsics.aes.AesRecognition;
import dev.weft.intrinsics.affine.AffineGuess;
import dev.weft.intrinsics.affine.AffineMaps;
import dev.weft.intrinsics.affine.SBoxes;
import dev.weft.intrinsics.crc.CrcFolds;
import dev.weft.intrinsics.crc.CrcLoops;
import dev.weft.intrinsics.ghash.GhashFolds;
import dev.weft.intrinsics.ghash.GhashLoops;
import dev.weft.intrinsics.sha.ShaRecognition;
import dev.weft.lowering.pipeline.Pipeline;

/** Where the proofs of this module join the shared passes. */
public final class Intrinsics {
    private Intrinsics() {}

    /** The whole compiler, from a lifted loop to its plans. */
    public static Pipeline pipeline() {
        return Pipeline.standard()
                .withLoopPass("ghash", GhashLoops::recognize)
                .withBodyPass("ghash-fold", GhashFolds::run)
                .withLoopPass(AesRecognition.NAME, new AesRecognition())
                .withLoopPass(ShaRecognition.NAME, ShaRecognition::run)
                .withLoopPass("crc", CrcLoops::recognize)
                .withBodyPass("fold", CrcFolds::run)
                .withBodyPass("s-boxes", SBoxes::run)
                .withBodyPass("affine-table", AffineGuess::guess)
                .withBodyPass("affine", AffineMaps::combine);
    }
}
