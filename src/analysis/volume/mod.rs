//! Numbers from the cells themselves: samples, integrals and fluxes.
