// Numbers as binary files hold them, at any alignment.
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum dp_number_type {
    DP_INT8,
    DP_UINT8,
    DP_INT16,
    DP_UINT16,
    DP_INT32,
    DP_UINT32,
    DP_FLOAT32,
    DP_INT64,
    DP_UINT64,
    DP_FLOAT64
} dp_number_type;

static inline size_t dp_number_size(dp_number_type type) {
    return type <= DP_UINT8 ? 1 : type <= DP_UINT16 ? 2 : type <= DP_FLOAT32 ? 4 : 8;
}

static inline uint32_t dp_load_u32(const char *bytes, bool big_endian) {
    uint32_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return big_endian ? be32toh(bits) : le32toh(bits);
}

static inline float dp_load_float(const char *bytes, bool big_endian) {
    union {
        uint32_t bits;
        float value;
    } number = {dp_load_u32(bytes, big_endian)};
    return number.value;
}

static inline double dp_load_number(const char *bytes, dp_number_type type, bool big_endian) {
    if (type == DP_FLOAT32) return dp_load_float(bytes, big_endian);
    if (type == DP_INT32) return (int32_t)dp_load_u32(bytes, big_endian);
    if (type == DP_UINT32) return dp_load_u32(bytes, big_endian);
    if (type == DP_UINT8) return (uint8_t)*bytes;
    if (type == DP_INT8) return (int8_t)*bytes;
    if (type == DP_UINT16 || type == DP_INT16) {
        uint16_t bits = (uint16_t)((uint8_t)bytes[big_endian] | (uint8_t)bytes[!big_endian] << 8);
        return type == DP_INT16 ? (int16_t)bits : bits;
    }
    union {
        uint64_t bits;
        double value;
    } number;
    memcpy(&number.bits, bytes, sizeof number.bits);
    number.bits = big_endian ? be64toh(number.bits) : le64toh(number.bits);
    return type == DP_FLOAT64 ? number.value : type == DP_INT64 ? (double)(int64_t)number.bits : (double)number.bits;
}

// Whether a number from a file is one of 0, 1, ..., bound - 1.
static inline bool dp_is_index_below(double value, size_t bound) {
    return value >= 0 && value < (double)bound && value == (double)(int64_t)value;
}
