//! Run-time choice of vector instructions.

use std::sync::LazyLock;

use fearless_simd::Level;

/// Evaluates an expression with a back end's `fearless_simd` token. Unlike that crate's
/// `dispatch!`, it makes no copy for SSE4.2, which has no fused multiply-add to gain from.
macro_rules! with_simd {
    ($backend:expr, $simd:pat => $work:expr) => {
        match $backend.level() {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512(token) => $crate::math::with_simd!(@token, $simd => $work),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2(token) => $crate::math::with_simd!(@token, $simd => $work),
            #[cfg(target_arch = "x86_64")]
            level => {
                let token = level.as_sse2().expect("every x86-64 CPU has SSE2");
                $crate::math::with_simd!(@token, $simd => $work)
            }
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $work),
        }
    };
    (@$token:ident, $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
    }};
}
pub(crate) use with_simd;

/// An instruction set that this CPU has. It changes speed, never a result.
#[derive(Clone, Copy, Debug)]
pub struct Backend {
    name: &'static str,
    level: Level,
}

impl Backend {
    /// Every back end that can run here, narrowest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let wider = [
            best.as_avx2().map(|simd| ("avx2", Level::Avx2(simd))),
            best.as_avx512().map(|simd| ("avx512", Level::Avx512(simd))),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let wider = [cfg!(target_arch = "aarch64").then_some(("neon", best))];
        std::iter::once(("portable", Level::baseline()))
            .chain(wider.into_iter().flatten())
            .map(|(name, level)| Self { name, level })
            .collect()
    }

    /// The widest back end, or the one that `FLIPBAKE_BACKEND` caps it to.
    pub fn current() -> Self {
        static CURRENT: LazyLock<Backend> = LazyLock::new(|| {
            let cap = std::env::var("FLIPBAKE_BACKEND").unwrap_or_default();
            let all = Backend::available();
            *all.iter().find(|backend| backend.name == cap).unwrap_or(&all[all.len() - 1])
        });
        *CURRENT
    }

    /// `portable`, `avx2`, `avx512` or `neon`.
    #[cfg(feature = "internals")]
    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn level(self) -> Level {
        self.level
    }

    /// Runs `work` compiled for this instruction set. See [`vectorized`].
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        with_simd!(self, _simd => work())
    }
}

/// Runs `work` compiled for the current back end.
///
/// Only inlined code benefits, so mark the closure and what it calls `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    Backend::current().run(work)
}
