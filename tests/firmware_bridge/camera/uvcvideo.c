/* Preloaded, this makes any file answer as a webcam would, and prints each control that is set.
 * Its frames are the files short-0, short-1, long-0 and long-1, by the length of the shutter.
 * While the file `cut` exists, it is every third frame instead. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define BUFFER (1 << 20)

static struct v4l2_format format;
static struct v4l2_fract period = {1, 30};
static int shutter = 156, autofocus = 1, focus = 0;

static void set_control(struct v4l2_control *control) {
    int id = control->id, value = control->value;
    if (id == V4L2_CID_EXPOSURE_ABSOLUTE)
        dprintf(1, "%d us\n", 100 * (shutter = value));
    else if (id == V4L2_CID_EXPOSURE_AUTO && value == V4L2_EXPOSURE_MANUAL)
        dprintf(1, "manual\n");
    else if (id == V4L2_CID_EXPOSURE_AUTO && value == V4L2_EXPOSURE_APERTURE_PRIORITY)
        dprintf(1, "automatic\n");
    else if (id == V4L2_CID_EXPOSURE_AUTO_PRIORITY && !value)
        dprintf(1, "steady rate\n");
    else if (id == V4L2_CID_FOCUS_AUTO)
        dprintf(1, "autofocus %d\n", autofocus = value);
    else if (id == V4L2_CID_FOCUS_ABSOLUTE)
        dprintf(1, "focus %d\n", focus = value);
    else
        dprintf(1, "control %x = %d\n", id, value);
}

static int give_frame(int fd, struct v4l2_buffer *buffer) {
    static char jpeg[BUFFER];
    static long frames;
    char name[16];
    long at = ++frames * 1000000 * period.numerator / period.denominator;
    usleep(2000);
    snprintf(name, sizeof name, "%s-%ld", shutter > 60 ? "long" : "short", frames % 2);
    FILE *file = fopen(frames % 3 == 0 && !access("cut", F_OK) ? "cut" : name, "rb");
    buffer->bytesused = fread(jpeg, 1, BUFFER, file);
    fclose(file);
    buffer->index = 0;
    buffer->length = BUFFER;
    buffer->timestamp = (struct timeval){at / 1000000, at % 1000000};
    return pwrite(fd, jpeg, buffer->bytesused, 0) < 0 ? -1 : 0;
}

int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    void *data = va_arg(arguments, void *);
    va_end(arguments);
    if (_IOC_TYPE(request) != 'V')
        return ((int (*)(int, unsigned long, void *))dlsym(RTLD_NEXT, "ioctl"))(fd, request, data);

    struct v4l2_buffer *buffer = data;
    struct v4l2_streamparm *stream = data;
    struct v4l2_control *control = data;
    switch ((unsigned)request) {
    case VIDIOC_QUERYCAP:
        ((struct v4l2_capability *)data)->capabilities = V4L2_CAP_VIDEO_CAPTURE;
        return 0;
    case VIDIOC_S_FMT:
        ((struct v4l2_format *)data)->fmt.pix.pixelformat = V4L2_PIX_FMT_MJPEG;
        format = *(struct v4l2_format *)data;
        return 0;
    case VIDIOC_G_FMT:
        *(struct v4l2_format *)data = format;
        return 0;
    case VIDIOC_S_PARM:
        period = stream->parm.capture.timeperframe;
        return 0;
    case VIDIOC_G_PARM:
        stream->parm.capture.timeperframe = period;
        return 0;
    case VIDIOC_QUERYBUF:
        buffer->length = BUFFER;
        buffer->m.offset = buffer->index * BUFFER;
        return 0;
    case VIDIOC_DQBUF:
        return give_frame(fd, buffer);
    case VIDIOC_QUERYCTRL:
        ((struct v4l2_queryctrl *)data)->maximum = 2047;
        return 0;
    case VIDIOC_S_CTRL:
        set_control(data);
        return 0;
    case VIDIOC_G_CTRL:
        control->value = control->id == V4L2_CID_FOCUS_AUTO       ? autofocus
                         : control->id == V4L2_CID_FOCUS_ABSOLUTE ? focus
                                                                  : shutter;
        return 0;
    case VIDIOC_REQBUFS:
    case VIDIOC_QBUF:
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
        return 0;
    }
    errno = EINVAL;
    return -1;
}
