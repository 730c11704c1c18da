/* An OpenCL layer, for the tests, that removes the profiling timestamps of markers. Load it with OPENCL_LAYERS.
 *
 * MARKER_TIMES=zero returns timestamps of 0; any other value returns an error. Real drivers do both.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

static const cl_icd_dispatch *driver;
static cl_icd_dispatch layer;

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t size, void *value, size_t *size_out) {
    cl_command_type type = 0;
    driver->clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    if (type != CL_COMMAND_MARKER) {
        return driver->clGetEventProfilingInfo(event, name, size, value, size_out);
    }
    memset(value, 0, size);
    return strcmp(getenv("MARKER_TIMES"), "zero") == 0 ? CL_SUCCESS : CL_PROFILING_INFO_NOT_AVAILABLE;
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void *value, size_t *size_out) {
    if (name != CL_LAYER_API_VERSION || size < sizeof(cl_layer_api_version) || size_out != NULL) {
        return CL_INVALID_VALUE;
    }
    *(cl_layer_api_version *)value = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *entries_out, const cl_icd_dispatch **layer_out) {
    cl_uint own_entries = sizeof layer / sizeof(void *);
    driver = target;
    layer.clGetEventProfilingInfo = get_profiling_info;
    *entries_out = entries < own_entries ? entries : own_entries;
    *layer_out = &layer;
    return CL_SUCCESS;
}
