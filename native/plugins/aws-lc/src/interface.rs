//! pkbench_plugin.h in Rust.

use std::cell::RefCell;
use std::ffi::{c_char, c_int, c_void, CStr, CString};
use std::{ptr, slice};

pub const VERSION: c_int = 1;

pub type Result<T = ()> = std::result::Result<T, String>;
type Cause = *const c_char;

pub fn unsupported(reason: &str) -> String {
    format!("unsupported: {reason}")
}

#[repr(C)]
struct Array {
    data: *mut u8,
    size: usize,
}

impl Array {
    /// An item's address, which is never null, even for an empty item.
    fn start_of(&self, item: usize) -> *mut u8 {
        match self.size {
            0 => ptr::NonNull::dangling().as_ptr(),
            size => self.data.wrapping_add(item * size),
        }
    }
}

#[repr(C)]
struct Field {
    name: *const c_char,
    value: Array,
}

/// A case's settings, or a key's parts. One that is absent is empty.
#[repr(transparent)]
pub struct Fields(*const Field);

impl Fields {
    pub fn get(&self, name: &CStr) -> &[u8] {
        unsafe {
            let mut field = self.0;
            while !(*field).name.is_null() && CStr::from_ptr((*field).name) != name {
                field = field.add(1);
            }
            slice::from_raw_parts((*field).value.start_of(0), (*field).value.size)
        }
    }

    pub fn text(&self, name: &CStr) -> &str {
        std::str::from_utf8(self.get(name)).unwrap_or_default()
    }
}

#[repr(C)]
pub struct Batch {
    count: usize,
    inputs: [Array; 3],
    outputs: [Array; 3],
}

impl Batch {
    /// Calls `work` with each item's first `I` inputs and `O` outputs.
    pub fn each<const I: usize, const O: usize>(
        &self,
        mut work: impl FnMut([&[u8]; I], [&mut [u8]; O]) -> Result,
    ) -> Result {
        (0..self.count).try_for_each(|item| {
            let input = |i: usize| unsafe { slice::from_raw_parts(self.inputs[i].start_of(item), self.inputs[i].size) };
            let output =
                |i: usize| unsafe { slice::from_raw_parts_mut(self.outputs[i].start_of(item), self.outputs[i].size) };
            work(std::array::from_fn(input), std::array::from_fn(output))
        })
    }
}

#[repr(C)]
pub struct Info {
    kernel: *const c_char,
    work: *const c_char,
    batch: usize,
    pub x_only: c_int,
}

impl Info {
    pub fn describe(&mut self, kernel: &'static CStr, work: &'static CStr) {
        self.kernel = kernel.as_ptr();
        self.work = work.as_ptr();
    }
}

/// One algorithm at one size. Several threads use it and its keys at once.
pub trait Case: Sized {
    type Key;
    fn open(settings: &Fields, info: &mut Info) -> Result<Self>;
    fn load_key(&self, parts: &Fields) -> Result<Self::Key>;
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Operation {
    pub name: *const c_char,
    pub run: Option<unsafe extern "C" fn(*mut c_void, *mut c_void, &Batch) -> Cause>,
}

#[repr(C)]
pub struct Offer {
    algorithm: *const c_char,
    sizes: *const c_char,
    unavailable: *const c_char,
    open: unsafe extern "C" fn(Fields, *mut *mut c_void, &mut Info) -> Cause,
    close: unsafe extern "C" fn(*mut c_void),
    load_key: unsafe extern "C" fn(*mut c_void, Fields, *mut *mut c_void) -> Cause,
    free_key: unsafe extern "C" fn(*mut c_void),
    operations: [Operation; 8],
}

impl Offer {
    pub fn new<C: Case>(algorithm: &'static CStr, sizes: Option<&'static CStr>, given: &[Operation]) -> Self {
        let mut operations = [Operation { name: ptr::null(), run: None }; 8];
        operations[..given.len()].copy_from_slice(given);
        Self {
            algorithm: algorithm.as_ptr(),
            sizes: sizes.map_or(ptr::null(), CStr::as_ptr),
            unavailable: ptr::null(),
            open: open::<C>,
            close: free::<C>,
            load_key: load_key::<C>,
            free_key: free::<C::Key>,
            operations,
        }
    }
}

/// An offer whose operations are the case's methods of the same names.
#[macro_export]
macro_rules! offer {
    ($case:ty, $algorithm:expr, $sizes:expr, keyed: [$($keyed:ident),*], keyless: [$($keyless:ident),*]) => {
        Offer::new::<$case>($algorithm, $sizes, &[
            $($crate::offer!($keyed, |state, key, batch| <$case>::$keyed(&*state.cast(), &*key.cast(), batch)),)*
            $($crate::offer!($keyless, |state, _key, batch| <$case>::$keyless(&*state.cast(), batch)),)*
        ])
    };
    ($name:ident, |$state:ident, $key:ident, $batch:ident| $call:expr) => {{
        use std::ffi::{c_char, c_void};
        use $crate::interface::{report, Batch, Operation};
        unsafe extern "C" fn run($state: *mut c_void, $key: *mut c_void, $batch: &Batch) -> *const c_char {
            report($call)
        }
        Operation { name: concat!(stringify!($name), "\0").as_ptr().cast(), run: Some(run) }
    }};
}

#[repr(C)]
pub struct Plugin {
    pub version: c_int,
    pub library: *const c_char,
    pub help: *const c_char,
    pub offers: *const Offer,
    pub offer_count: usize,
}

pub fn report(result: Result) -> Cause {
    thread_local!(static CAUSE: RefCell<CString> = RefCell::default());
    let Err(text) = result else { return ptr::null() };
    CAUSE.set(CString::new(text).unwrap_or_default());
    CAUSE.with_borrow(|cause| cause.as_ptr())
}

unsafe extern "C" fn open<C: Case>(settings: Fields, state: *mut *mut c_void, info: &mut Info) -> Cause {
    report(C::open(&settings, info).map(|case| *state = Box::into_raw(Box::new(case)).cast()))
}

unsafe extern "C" fn load_key<C: Case>(state: *mut c_void, parts: Fields, key: *mut *mut c_void) -> Cause {
    report(C::load_key(&*state.cast(), &parts).map(|loaded| *key = Box::into_raw(Box::new(loaded)).cast()))
}

unsafe extern "C" fn free<T>(object: *mut c_void) {
    drop(Box::from_raw(object.cast::<T>()));
}
