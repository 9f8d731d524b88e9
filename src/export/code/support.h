/* What every scene from Drape needs: its files, its vertices, and a window or a picture to draw in. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WINDOW
#include <GL/glut.h>
#else
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#endif

/* The scene's own file has these. */
static void load(void);
static void draw_scene(double aspect, double t);

/* The degrees that the view has been dragged. */
static double tilt, turn;

@vec4@

/* By its series, so that the program links without the maths library. */
static inline double sine(double x) {
    const double tau = 6.283185307179586;
    x -= tau * (double)(long long)(x / tau);
    double term = x, sum = x;
    for (int n = 2; n < 40; n += 2) sum += term *= -x * x / (n * (n + 1));
    return sum;
}

static void fail(const char *subject, const char *message) {
    fprintf(stderr, "%s: %s\n", subject, message);
    exit(1);
}

static void *reallocate(void *memory, size_t bytes) {
    if (!(memory = realloc(memory, bytes + 1))) fail("the scene", "out of memory");
    return memory;
}

/* ---- Files ---- */

static const char *program_path;

/* Looks beside the program, beside its source, and in the working folder. */
static inline FILE *open_data(const char *name) {
    const char *neighbours[] = {program_path, __FILE__, ""};
    for (int i = 0; i < 3; i++) {
        const char *slash = strrchr(neighbours[i], '/');
        char path[4096];
        snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - neighbours[i]) : 0, neighbours[i], name);
        FILE *file = fopen(path, "rb");
        if (file) return file;
    }
    fail(name, "this file belongs beside the program");
    return NULL;
}

/* Makes a texture object, with mipmaps, from a PGM, PPM or PAM picture. */
static inline GLuint load_texture(const char *name, GLenum target, GLint base_format) {
    const GLenum formats[] = {GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA};
    FILE *file = open_data(name);
    int kind = 0, width = 0, height = 0, depth = 0;
    if (fscanf(file, "P%d", &kind) == 1 && kind != 7 && fscanf(file, "%d %d 255", &width, &height) == 2)
        depth = kind == 5 ? 1 : 3;
    else if (fscanf(file, " WIDTH %d HEIGHT %d DEPTH %d MAXVAL 255 TUPLTYPE %*s ENDHDR", &width, &height, &depth) != 3)
        depth = 0;
    if (fgetc(file) != '\n' || width < 1 || height < 1 || depth < 1 || depth > 4) fail(name, "this is not a picture");

    /* The file has its top row first, and OpenGL its bottom row. */
    size_t row = (size_t)width * depth;
    GLubyte *texels = (GLubyte *)reallocate(NULL, row * height);
    for (int y = height - 1; y >= 0; y--)
        if (fread(texels + row * y, 1, row, file) != row) fail(name, "the picture is cut short");
    fclose(file);

    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_GENERATE_MIPMAP, GL_TRUE);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (target == GL_TEXTURE_1D)
        glTexImage1D(target, 0, base_format, width, 0, formats[depth - 1], GL_UNSIGNED_BYTE, texels);
    else
        glTexImage2D(target, 0, base_format, width, height, 0, formats[depth - 1], GL_UNSIGNED_BYTE, texels);
    glBindTexture(target, 0);
    free(texels);
    return texture;
}

typedef struct {
    /* A letter for each number of a vertex. After xyz it may have a normal ijk, texture coordinates st, a colour rgba
     * from 0 to 255, and a value v as a place along the bands' texture, which is -1 where it is missing. */
    char columns[16];
    const GLfloat *vertices;
    /* `count` triangles, lines or points, each of 3, 2 or 1 corners. */
    int corners, count;
    const GLuint *indices;
} Mesh;

static inline Mesh load_mesh(const char *name) {
    FILE *file = open_data(name);
    Mesh mesh;
    unsigned vertex_count = 0;
    if (fscanf(file, "%u vertices of %15s", &vertex_count, mesh.columns) != 2) fail(name, "this is not a mesh");
    size_t numbers = vertex_count * strlen(mesh.columns);
    GLfloat *vertices = (GLfloat *)reallocate(NULL, numbers * sizeof *vertices);
    for (size_t i = 0; i < numbers; i++)
        if (fscanf(file, "%f", vertices + i) != 1) fail(name, "a vertex is missing");
    if (fscanf(file, "%d primitives of %d", &mesh.count, &mesh.corners) != 2 || mesh.corners < 1 || mesh.corners > 3)
        fail(name, "the primitives are missing");
    numbers = (size_t)mesh.count * mesh.corners;
    GLuint *indices = (GLuint *)reallocate(NULL, numbers * sizeof *indices);
    for (size_t i = 0; i < numbers; i++)
        if (fscanf(file, "%u", indices + i) != 1 || indices[i] >= vertex_count) fail(name, "an index is wrong");
    fclose(file);
    mesh.vertices = vertices;
    mesh.indices = indices;
    return mesh;
}

/* ---- Drawing ---- */

/* Four for pictures, and one for contour bands. */
enum { UNITS = 5 };

/* What the look in use has asked for besides OpenGL's state, and what must be known of that state after glBegin. */
static struct {
    GLenum value_unit;
    int is_affine[UNITS], is_textured[UNITS], multiplies;
    GLfloat ambient[4], diffuse[4], modelview[16], projection[16];
} current;

static inline void send_values_to(GLenum unit) { current.value_unit = unit; }
static inline void interpolate_affinely(GLenum unit) { current.is_affine[unit - GL_TEXTURE0] = 1; }
static inline void multiply_by_vertex_colors(void) { current.multiplies = 1; }

/* glPopAttrib undoes it. */
static void use_look(void (*look)(void)) {
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    memset(&current, 0, sizeof current);
    glMatrixMode(GL_TEXTURE);
    for (int unit = UNITS - 1; unit >= 0; unit--) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glLoadIdentity();
    }
    glMatrixMode(GL_MODELVIEW);
    look();
    for (int unit = 0; unit < UNITS; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        current.is_textured[unit] = glIsEnabled(GL_TEXTURE_2D);
    }
    glGetMaterialfv(GL_FRONT, GL_AMBIENT, current.ambient);
    glGetMaterialfv(GL_FRONT, GL_DIFFUSE, current.diffuse);
    if (!glIsEnabled(GL_LIGHTING)) glGetFloatv(GL_CURRENT_COLOR, current.diffuse);
    glGetFloatv(GL_MODELVIEW_MATRIX, current.modelview);
    glGetFloatv(GL_PROJECTION_MATRIX, current.projection);
}

/* The numbers of one corner, from the column `letter` on, or NULL if the mesh has no such column. */
static const GLfloat *column(const Mesh *mesh, int primitive, int corner, char letter) {
    const char *found = strchr(mesh->columns, letter);
    size_t vertex = mesh->indices[mesh->corners * primitive + corner];
    return found ? mesh->vertices + vertex * strlen(mesh->columns) + (found - mesh->columns) : NULL;
}

static GLfloat eye_z(const GLfloat *position) {
    const GLfloat *m = current.modelview;
    return m[2] * position[0] + m[6] * position[1] + m[10] * position[2] + m[14];
}

/* For a mesh without normals. It points to the side from which the corners run counter-clockwise on the screen. */
static void send_face_normal(const GLfloat *a, const GLfloat *b, const GLfloat *c) {
    const GLfloat *m = current.modelview;
    double normal[3], largest = 1e-300, determinant = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        normal[i] = (double)(b[j] - a[j]) * (c[k] - a[k]) - (double)(b[k] - a[k]) * (c[j] - a[j]);
        if (normal[i] > largest || -normal[i] > largest) largest = normal[i] > 0 ? normal[i] : -normal[i];
        determinant += m[i] * ((double)m[4 + j] * m[8 + k] - (double)m[4 + k] * m[8 + j]);
    }
    if (determinant < 0) largest = -largest;
    glNormal3d(normal[0] / largest, normal[1] / largest, normal[2] / largest);
}

static void send_color(const GLfloat *bytes) {
    GLfloat ambient[4], diffuse[4];
    for (int i = 0; i < 4; i++) {
        ambient[i] = bytes[i] / 255 * current.ambient[i];
        diffuse[i] = bytes[i] / 255 * (current.multiplies ? current.diffuse[i] : 1);
    }
    glColor4fv(diffuse);
    if (!current.multiplies) return;
    glMaterialfv(GL_FRONT_AND_BACK, GL_AMBIENT, ambient);
    glMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, diffuse);
}

/* One triangle, line or point. */
static void send(const Mesh *mesh, int primitive) {
    int is_missing = 0;
    for (int corner = 0; current.value_unit && corner < mesh->corners; corner++)
        is_missing |= *column(mesh, primitive, corner, 'v') == -1;
    if (mesh->corners == 3 && !strchr(mesh->columns, 'i'))
        send_face_normal(column(mesh, primitive, 0, 'x'), column(mesh, primitive, 1, 'x'), column(mesh, primitive, 2, 'x'));
    for (int corner = 0; corner < mesh->corners; corner++) {
        const GLfloat *position = column(mesh, primitive, corner, 'x'), *normal = column(mesh, primitive, corner, 'i');
        const GLfloat *st = column(mesh, primitive, corner, 's'), *color = column(mesh, primitive, corner, 'r');
        if (normal) glNormal3fv(normal);
        if (color) send_color(color);
        for (int unit = 0; st && unit < UNITS; unit++) {
            /* OpenGL divides by w to correct for perspective. Multiplying all four coordinates by w cancels that. */
            GLfloat q = current.is_affine[unit] ? current.projection[11] * eye_z(position) + current.projection[15] : 1;
            if (current.is_textured[unit]) glMultiTexCoord4f(GL_TEXTURE0 + unit, st[0] * q, st[1] * q, 0, q);
        }
        /* If values are missing, the bands' texture has an upper row in their colour. */
        if (current.value_unit)
            glMultiTexCoord2f(current.value_unit, *column(mesh, primitive, corner, 'v'), is_missing ? 0.75f : 0.25f);
        glVertex3fv(position);
    }
}

static void begin(const Mesh *mesh) {
    glBegin(mesh->corners == 3 ? GL_TRIANGLES : mesh->corners == 2 ? GL_LINES : GL_POINTS);
}

/* Blending needs what lies behind to be there first, so these wait until the end of the frame. */
typedef struct {
    const Mesh *mesh;
    void (*look)(void);
    GLfloat modelview[16];
    /* It adds to the picture or multiplies it, which is done last and needs no sorting. */
    int is_last;
} WaitingPart;

typedef struct {
    int part, primitive;
    GLfloat z;
} WaitingTriangle;

static WaitingPart *waiting_parts;
static WaitingTriangle *waiting_triangles;
static size_t part_count, triangle_count;

/* Draws `count` of the mesh's triangles with the state that `look` sets. */
static inline void draw_part(const Mesh *mesh, int first, int count, void (*look)(void)) {
    use_look(look);
    int has_opaque_pixels = 1;
    if (glIsEnabled(GL_BLEND)) {
        GLint destination;
        GLfloat reference;
        glGetIntegerv(GL_BLEND_DST, &destination);
        glGetFloatv(GL_ALPHA_TEST_REF, &reference);
        has_opaque_pixels = destination == GL_ONE_MINUS_SRC_ALPHA;
        WaitingPart part = {mesh, look, {0}, !has_opaque_pixels};
        memcpy(part.modelview, current.modelview, sizeof part.modelview);
        waiting_parts = (WaitingPart *)reallocate(waiting_parts, (part_count + 1) * sizeof part);
        waiting_triangles = (WaitingTriangle *)reallocate(waiting_triangles, (triangle_count + count) * sizeof *waiting_triangles);
        for (int i = first; i < first + count; i++) {
            WaitingTriangle triangle = {(int)part_count, i, 0};
            for (int corner = 0; corner < mesh->corners; corner++) triangle.z += eye_z(column(mesh, i, corner, 'x')) / mesh->corners;
            waiting_triangles[triangle_count++] = triangle;
        }
        waiting_parts[part_count++] = part;
        /* Where it is opaque it is drawn now, and fails the depth test when it is drawn again. */
        glEnable(GL_ALPHA_TEST);
        glAlphaFunc(reference < 1 ? GL_GEQUAL : GL_NEVER, 0.999f);
    }
    begin(mesh);
    for (int i = first; has_opaque_pixels && i < first + count; i++) send(mesh, i);
    glEnd();
    glPopAttrib();
}

static inline void draw(const Mesh *mesh, void (*look)(void)) { draw_part(mesh, 0, mesh->count, look); }

static int farther_first(const void *first, const void *second) {
    const WaitingTriangle *a = (const WaitingTriangle *)first, *b = (const WaitingTriangle *)second;
    int a_is_last = waiting_parts[a->part].is_last, b_is_last = waiting_parts[b->part].is_last;
    if (a_is_last != b_is_last) return a_is_last - b_is_last;
    return a_is_last ? a->part - b->part : (a->z > b->z) - (a->z < b->z);
}

static void draw_blended_triangles(void) {
    if (triangle_count) qsort(waiting_triangles, triangle_count, sizeof *waiting_triangles, farther_first);
    glDepthMask(GL_FALSE);
    for (size_t i = 0; i < triangle_count;) {
        int index = waiting_triangles[i].part;
        glLoadMatrixf(waiting_parts[index].modelview);
        use_look(waiting_parts[index].look);
        begin(waiting_parts[index].mesh);
        for (; i < triangle_count && waiting_triangles[i].part == index; i++)
            send(waiting_parts[index].mesh, waiting_triangles[i].primitive);
        glEnd();
        glPopAttrib();
    }
    glDepthMask(GL_TRUE);
    part_count = triangle_count = 0;
}

#ifdef WINDOW

/* ---- In a window ---- */

static double seconds;
static int pointer[2], last_tick, is_paused;

static void display(void) {
    int width = glutGet(GLUT_WINDOW_WIDTH), height = glutGet(GLUT_WINDOW_HEIGHT);
    glViewport(0, 0, width, height);
    draw_scene((double)width / (height ? height : 1), start_time + speed * seconds);
    glutSwapBuffers();
}

static void tick(int interval) {
    int now = glutGet(GLUT_ELAPSED_TIME);
    if (!is_paused) {
        seconds += (now - last_tick) / 1000.0;
        glutPostRedisplay();
    }
    last_tick = now;
    glutTimerFunc(interval, tick, interval);
}

static void hover(int x, int y) {
    pointer[0] = x;
    pointer[1] = y;
}

static void drag(int x, int y) {
    tilt += 0.4 * (y - pointer[1]);
    turn += 0.4 * (x - pointer[0]);
    hover(x, y);
    glutPostRedisplay();
}

static void press(unsigned char key, int x, int y) {
    hover(x, y);
    is_paused ^= key == ' ';
    if (key == 27) exit(0);
}

int main(int argc, char **argv) {
    program_path = argv[0];
    glutInit(&argc, argv);
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE | GLUT_DEPTH | (SAMPLES > 0 ? GLUT_MULTISAMPLE : 0));
    glutInitWindowSize(WIDTH, HEIGHT);
    glutCreateWindow("A scene from Drape");
    load();
    glutDisplayFunc(display);
    glutPassiveMotionFunc(hover);
    glutMotionFunc(drag);
    glutKeyboardFunc(press);
    last_tick = glutGet(GLUT_ELAPSED_TIME);
    if (speed != 0) tick(16);
    glutMainLoop();
}

#else

/* ---- Into a picture ---- */

static void open_context(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) && !eglInitialize(display = eglGetDisplay(EGL_DEFAULT_DISPLAY), NULL, NULL))
        fail("EGL", "there is no display");
    const EGLint wanted[] = {EGL_SAMPLES, SAMPLES, EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_DEPTH_SIZE, 24, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    EGLConfig config;
    EGLint found = 0;
    eglChooseConfig(display, wanted, &config, 1, &found);
    /* Failing that, without antialiasing. */
    if (!found) eglChooseConfig(display, wanted + 2, &config, 1, &found);
    if (!found || !eglBindAPI(EGL_OPENGL_API)) fail("EGL", "it offers no OpenGL");
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, NULL);
    if (!surface || !context || !eglMakeCurrent(display, surface, surface, context))
        fail("EGL", "it made no context of this size");
}

int main(int argc, char **argv) {
    program_path = argv[0];
    if (argc != 2 && argc != 3) fail(argv[0], "give the name of the PPM file to write, and perhaps the seconds that have passed");
    open_context();
    load();
    glViewport(0, 0, WIDTH, HEIGHT);
    draw_scene((double)WIDTH / (double)HEIGHT, start_time + (argc == 3 ? speed * atof(argv[2]) : 0));
    size_t row = 3 * (size_t)WIDTH;
    GLubyte *pixels = (GLubyte *)reallocate(NULL, row * HEIGHT);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    /* Through a texture, since glReadPixels in Mesa's software driver takes one sample of a pixel and not their mean. */
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 0, 0, WIDTH, HEIGHT, 0);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    if (glGetError()) fail("OpenGL", "it could not draw the picture");

    FILE *file = fopen(argv[1], "wb");
    if (!file) fail(argv[1], "it cannot be written");
    fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (int y = HEIGHT - 1; y >= 0; y--) fwrite(pixels + row * y, 1, row, file);
    if (ferror(file) || fclose(file)) fail(argv[1], "it cannot be written");
    free(pixels);
}

#endif
