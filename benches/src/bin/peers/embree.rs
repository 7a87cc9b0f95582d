//! Rays with Embree 4, at its default quality and in its watertight ("robust") mode.
//!
//! The library is opened at run time, so that the benchmark builds and runs without it.

use std::ffi::{OsString, c_char, c_void};
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use colliscope::glam::DVec3;
use libloading::{Library, library_filename};

type Handle = *mut c_void;

// From Embree's headers.
const SCENE_FLAG_ROBUST: u32 = 1 << 2;
const GEOMETRY_TYPE_TRIANGLE: u32 = 0;
const BUFFER_TYPE_INDEX: u32 = 0;
const BUFFER_TYPE_VERTEX: u32 = 1;
const FORMAT_UINT3: u32 = 0x5003;
const FORMAT_FLOAT3: u32 = 0x9003;
const NO_GEOMETRY: u32 = u32::MAX;

/// `RTCRayHit`.
#[derive(Default)]
#[repr(C, align(16))]
struct RayHit {
    origin: [f32; 3],
    near: f32,
    direction: [f32; 3],
    time: f32,
    far: f32,
    mask: u32,
    id_and_flags: [u32; 2],
    normal: [f32; 3],
    uv: [f32; 2],
    primitive: u32,
    geometry: u32,
    /// Room for the most levels of instances that a usual build of Embree has.
    instances: [u32; 5],
}

pub struct Embree {
    device: Handle,
    scene: Handle,
    intersect: unsafe extern "C" fn(Handle, *mut RayHit, Handle),
    release: [unsafe extern "C" fn(Handle); 2],
}

impl Embree {
    /// From the library that `$EMBREE_LIBRARY` names, or else from the system's.
    pub fn new(positions: &[DVec3], triangles: &[[u32; 3]]) -> Result<Self, libloading::Error> {
        let path: OsString = std::env::var_os("EMBREE_LIBRARY").unwrap_or_else(|| library_filename("embree4"));
        // SAFETY: each function has the signature of Embree's headers, and each buffer the length that was asked for.
        unsafe {
            // Never closed, since its threads outlive the device.
            let library = ManuallyDrop::new(Library::new(path)?);
            macro_rules! call {
                ($name:ident($($value:expr => $kind:ty),*) $(-> $result:ty)?) => {
                    library.get::<unsafe extern "C" fn($($kind),*) $(-> $result)?>(stringify!($name).as_bytes())?($($value),*)
                };
            }
            let device = call!(rtcNewDevice(std::ptr::null() => *const c_char) -> Handle);
            assert!(!device.is_null(), "Embree does not run on this processor");
            let scene = call!(rtcNewScene(device => Handle) -> Handle);
            call!(rtcSetSceneFlags(scene => Handle, SCENE_FLAG_ROBUST => u32));
            let geometry = call!(rtcNewGeometry(device => Handle, GEOMETRY_TYPE_TRIANGLE => u32) -> Handle);
            let new_buffer = library.get::<unsafe extern "C" fn(Handle, u32, u32, u32, usize, usize) -> Handle>(
                b"rtcSetNewGeometryBuffer",
            )?;
            let vertices = new_buffer(geometry, BUFFER_TYPE_VERTEX, 0, FORMAT_FLOAT3, 12, positions.len());
            for (index, position) in positions.iter().enumerate() {
                vertices.cast::<[f32; 3]>().add(index).write(position.as_vec3().to_array());
            }
            let indices = new_buffer(geometry, BUFFER_TYPE_INDEX, 0, FORMAT_UINT3, 12, triangles.len());
            indices.cast::<[u32; 3]>().copy_from(triangles.as_ptr(), triangles.len());
            call!(rtcCommitGeometry(geometry => Handle));
            call!(rtcAttachGeometry(scene => Handle, geometry => Handle) -> u32);
            call!(rtcReleaseGeometry(geometry => Handle));
            call!(rtcCommitScene(scene => Handle));
            let release = [*library.get(b"rtcReleaseScene")?, *library.get(b"rtcReleaseDevice")?];
            Ok(Self { device, scene, intersect: *library.get(b"rtcIntersect1")?, release })
        }
    }

    pub fn ray(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let (origin, direction) = (from.as_vec3().to_array(), (to - from).as_vec3().to_array());
        let mut ray =
            RayHit { origin, direction, far: 1.0, mask: u32::MAX, geometry: NO_GEOMETRY, ..RayHit::default() };
        // SAFETY: the scene is committed, and the ray is laid out as Embree expects.
        unsafe { (self.intersect)(self.scene, &raw mut ray, null_mut()) };
        (ray.geometry != NO_GEOMETRY).then_some(ray.far.into())
    }
}

impl Drop for Embree {
    fn drop(&mut self) {
        let [release_scene, release_device] = self.release;
        // SAFETY: nothing uses either again.
        unsafe {
            release_scene(self.scene);
            release_device(self.device);
        }
    }
}
