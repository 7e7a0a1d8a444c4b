/* The JNI side of com.acme.Pixels. */
#include <jni.h>

#include "to_gray.h"

JNIEXPORT jint JNICALL Java_com_acme_Pixels_toGrayWithNeon(JNIEnv *env, jclass type, jbyteArray rgb, jbyteArray gray) {
    jsize rgb_length = (*env)->GetArrayLength(env, rgb);
    jsize gray_length = (*env)->GetArrayLength(env, gray);
    jbyte *in = (*env)->GetPrimitiveArrayCritical(env, rgb, 0);
    jbyte *out = in ? (*env)->GetPrimitiveArrayCritical(env, gray, 0) : 0;
    jint status = to_gray(in, rgb_length, out, gray_length);
    if (out) (*env)->ReleasePrimitiveArrayCritical(env, gray, out, 0);
    if (in) (*env)->ReleasePrimitiveArrayCritical(env, rgb, in, JNI_ABORT);
    return status;
}
